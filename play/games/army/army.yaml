# The Army page's valley, which is the same after half a turn, and its units. The page creates the armies.
navfolk: 1

level:
  floor: [[-100, -56], [100, -56], [100, 56], [-100, 56]]
  parts:
    - {file: mesa.obj, at: [-38, 0, -36]}
    - {file: mesa.obj, at: [38, 0, 36], turn: 180}
  walls:
    # A river, with a ford of 14 m in the middle and one of 5 m towards each end.
    - {polygon: [[-3, -56], [3, -56], [3, -38.5], [-3, -38.5]], height: 0}
    - {polygon: [[-3, -33.5], [3, -33.5], [5, -20], [3, -7], [-3, -7], [-1, -20]], height: 0}
    - {polygon: [[3, 33.5], [-3, 33.5], [-5, 20], [-3, 7], [3, 7], [1, 20]], height: 0}
    - {polygon: [[3, 56], [-3, 56], [-3, 38.5], [3, 38.5]], height: 0}
    # A wall from each mesa to the valley's far side. It has a gate of 8 m, and a postern that no golem fits through.
    - {polygon: [[-43, -21], [-41, -21], [-41, -4], [-43, -4]], height: 2.5}
    - {polygon: [[-43, 4], [-41, 4], [-41, 33], [-43, 33]], height: 2.5}
    - {polygon: [[-43, 35.4], [-41, 35.4], [-41, 56], [-43, 56]], height: 2.5}
    - {polygon: [[43, 21], [41, 21], [41, 4], [43, 4]], height: 2.5}
    - {polygon: [[43, -4], [41, -4], [41, -33], [43, -33]], height: 2.5}
    - {polygon: [[43, -35.4], [41, -35.4], [41, -56], [43, -56]], height: 2.5}
    # Standing stones, which a formation flows round.
    - {polygon: [[-27, 20], [-26, 19], [-25, 20], [-26, 21]]}
    - {polygon: [[-20, 29], [-19, 28], [-18, 29], [-19, 30]]}
    - {polygon: [[-29, 39], [-28, 38], [-27, 39], [-28, 40]]}
    - {polygon: [[27, -20], [26, -19], [25, -20], [26, -21]]}
    - {polygon: [[20, -29], [19, -28], [18, -29], [19, -30]]}
    - {polygon: [[29, -39], [28, -38], [27, -39], [28, -40]]}

# While a trooper's brain does nothing, its group moves it.
brains:
  trooper:
    start: ready
    states:
      ready:
        transitions:
          - {to: obey, when: {signal: order}}
          - {to: fight, when: sees_target}
      obey:
        transitions:
          - {to: obey, when: {signal: order}}
          - {to: ready, when: {after: 4}}
      fight:
        do:
          parallel:
            - repeat: {do: attack}
            - repeat:
                do:
                  selector:
                    - while: [{all: [has_target, {not: shot_blocked}]}, stand]
                    - while: [{any: [shot_blocked, {not: has_target}]}, {move_to: {place: target, within: 4}}]
        transitions:
          - {to: obey, when: {signal: order}}
          - {to: ready, when: {not: sees_target}}

kinds:
  rifleman: &trooper
    brain: trooper
    radius: 0.45
    height: 2
    speed: 5.5
    sight: {range: 24, fov: 360, notice: 0.2}
    weapon: {range: 16, interval: 1.4, damage: [20, 35], projectile_speed: 0, noise: 0}
  rocketeer:
    <<: *trooper
    radius: 0.8
    height: 3.1
    speed: 5
    health: 200
    weapon: {range: 22, interval: 3, damage: [60, 110], projectile_speed: 25, noise: 0, muzzle: {height: 2}}
  golem:
    <<: *trooper
    radius: 1.4
    height: 4.2
    speed: 4
    health: 900
    priority: 1
    weapon: {range: 14, interval: 1.5, damage: 120, projectile_speed: 18, noise: 0, muzzle: {height: 2.5}}
