# A squad of four meets an intruder. Two pin him down from behind low walls. The other two, who cannot see him from
# behind their parapet, learn where he is from those, run along the ledge and drop down to take him from the side.
# All four have one brain, and the ground decides who does what.
#
#     navfolk run scenes/ambush.yaml --seconds 20 --picture ambush.png --explain cid
navfolk: 1

level:
  file: ambush.obj
  jumps: {down: 3}

brains:
  raider:
    start: watch
    shared: {front: point}   # where the pinning fire comes from; not set until it has begun
    transitions:
      - {to: fight, when: knows_enemy}
      - {to: watch, when: {not: knows_enemy}}
    subtrees:
      shoot_for:
        parameters: [seconds]
        do: {race: [attack, {wait: seconds}]}
    states:
      watch: {do: scan}
      fight:
        start: choose
        do: {sequence: [{pick: {into: target, do: enemies}}, {wait: 0.5}]}
        states:
          choose:
            transitions:
              - {to: flank, when: {height: {above: target, min: 2}}}
              - {to: pin, when: can_shoot}
          pin:
            do:
              occupy:
                - cover: {radius: 10}
                - can_shoot
                - path: {weight: -1}
                - repeat:
                    sequence:
                      - set: {variable: front, value: here}
                      # One fires while the other keeps its head down.
                      - selector: [{token: {name: fire, do: {shoot_for: 2}}}, {crouch: {wait: 0.2}}]
                      - crouch: {wait: 0.3}
          flank:
            do:
              while:
                - is_set: front
                - occupy:
                    - ring: {around: target, radius: 7, count: 24}
                    - flank: {of: target, from: front, min: 70}
                    - unclaimed: 2
                    - can_shoot
                    - path: {weight: -1}
                    - exposure: {weight: -1}
                    - attack

kinds:
  raider:
    team: 2
    brain: raider
    squad: raiders
    speed: 4.5
    sight: {range: 22, fov: 160}
    weapon: {range: 25, interval: 0.6, damage: 5, projectile_speed: 60, lead: true, muzzle: {height: 1.4}}

agents:
  - {name: intruder, team: 1, at: [42, 17], goal: [30, 17], health: 400}
  - {name: abe, kind: raider, at: [10, 13.5]}
  - {name: bea, kind: raider, at: [10, 21]}
  - {name: cid, kind: raider, at: [6, 2.5, 4]}
  - {name: dot, kind: raider, at: [8, 2.5, 3]}
