# Two squads fight over a mill, a market and a forge. The town is the same after half a turn, so neither side is
# favoured. Rifles cannot hurt a golem; rockets and other golems can.
navfolk: 1

level:
  floor: [[-50, -30], [50, -30], [50, 30], [-50, 30]]
  walls:
    # A base, with a way out at each end of its wall.
    - {polygon: [[-41, -7], [-40, -7], [-40, 7], [-41, 7]]}
    # A walled yard round the zone, with three doors.
    - {polygon: [[-33, -27], [-17, -27], [-17, -22], [-18, -22], [-18, -26], [-32, -26], [-32, -20], [-33, -20]]}
    - {polygon: [[-33, -16], [-32, -16], [-32, -13], [-27, -13], [-27, -12], [-33, -12]]}
    - {polygon: [[-23, -13], [-18, -13], [-18, -18], [-17, -18], [-17, -12], [-23, -12]]}
    # Houses, which break the long lines of fire.
    - {polygon: [[-31, -4], [-24, -4], [-24, 4], [-31, 4]]}
    - {polygon: [[-36, 13], [-27, 13], [-27, 17], [-32, 17], [-32, 23], [-36, 23]]}
    - {polygon: [[-19, 9], [-11, 9], [-11, 15], [-19, 15]]}
    - {polygon: [[-10, -21], [-4, -21], [-4, -15], [-10, -15]]}
    # Cover: stalls at the market's edge, a low wall to shoot over, and a ditch.
    - {polygon: [[-13, -5], [-11.5, -5], [-11.5, 2], [-13, 2]], height: 2.2}
    - {polygon: [[-7, -10], [-1, -10], [-1, -8.5], [-7, -8.5]], height: 2.2}
    - {polygon: [[-22, 21], [-13, 21], [-13, 22], [-22, 22]], height: 0.7}
    - {polygon: [[-6, 23], [-4, 23], [-4, 30], [-6, 30]], height: 0}
    # Parcels to crouch behind, at the market and outside the yard.
    - {polygon: [[-8.2, 3], [-7.6, 3], [-7.6, 6.5], [-8.2, 6.5]], height: 1.1}
    - {polygon: [[-16, -11], [-15.4, -11], [-15.4, -7.5], [-16, -7.5]], height: 1.1}
    # The same, after half a turn.
    - {polygon: [[8.2, -3], [7.6, -3], [7.6, -6.5], [8.2, -6.5]], height: 1.1}
    - {polygon: [[16, 11], [15.4, 11], [15.4, 7.5], [16, 7.5]], height: 1.1}
    - {polygon: [[41, 7], [40, 7], [40, -7], [41, -7]]}
    - {polygon: [[33, 27], [17, 27], [17, 22], [18, 22], [18, 26], [32, 26], [32, 20], [33, 20]]}
    - {polygon: [[33, 16], [32, 16], [32, 13], [27, 13], [27, 12], [33, 12]]}
    - {polygon: [[23, 13], [18, 13], [18, 18], [17, 18], [17, 12], [23, 12]]}
    - {polygon: [[31, 4], [24, 4], [24, -4], [31, -4]]}
    - {polygon: [[36, -13], [27, -13], [27, -17], [32, -17], [32, -23], [36, -23]]}
    - {polygon: [[19, -9], [11, -9], [11, -15], [19, -15]]}
    - {polygon: [[10, 21], [4, 21], [4, 15], [10, 15]]}
    - {polygon: [[13, 5], [11.5, 5], [11.5, -2], [13, -2]], height: 2.2}
    - {polygon: [[7, 10], [1, 10], [1, 8.5], [7, 8.5]], height: 2.2}
    - {polygon: [[22, -21], [13, -21], [13, -22], [22, -22]], height: 0.7}
    - {polygon: [[6, -23], [4, -23], [4, -30], [6, -30]], height: 0}

brains:
  # Goes for a zone like a soldier, but finishes off the wounded, and ducks behind low cover while he reloads.
  marksman:
    start: advance
    do:
      parallel:
        - repeat: attack
        - repeat:
            sequence:
              - try: {pick: {into: target, inertia: 0.3, do: [{enemies: 3}, {can_shoot: {weight: 2}}, {health: {weight: -1}}]}}
              - wait: 0.3
    states:
      advance:
        do: {selector: [{while: [{not: in_zone}, {move_to: zone}]}, {sequence: [{wander: zone}, {look_around: 2}]}]}
        transitions: [{to: snipe, when: {all: [can_shoot, {after: 1}]}}]
      snipe:
        do:
          occupy:
            - cover: {radius: 8}
            - can_shoot
            - path: {max: 10, weight: -1}
            - repeat: {while: [{reload: {min: 1}}, crouch]}
        transitions: [{to: advance, when: {any: [failed, {not: can_shoot}, {after: 12}]}}]

kinds:
  rifleman: &infantry
    brain: soldier
    class: infantry
    speed: 4
    sight: {range: 50, fov: 140}
    weapon: {range: 50, interval: 1, damage: [15, 30], spread: 1.5, projectile_speed: 0, hurts: [infantry]}
  marksman:
    <<: *infantry
    brain: marksman
    health: 70
    weapon: {range: 50, interval: 2.5, wind_up: 0.8, damage: 70, projectile_speed: 0, muzzle: {height: 1.4}, hurts: [infantry]}
  rocketeer:
    <<: *infantry
    speed: 3.5
    weapon: {range: 35, interval: 2.5, damage: [60, 90], projectile_speed: 25, lead: true, splash: 3}
  golem:
    brain: soldier
    class: armour
    radius: 0.9
    height: 2.6
    speed: 2.5
    health: 200
    priority: 1
    captures: false
    sight: {range: 30, fov: 140}
    weapon: {range: 20, interval: 2, damage: 40, projectile_speed: 15}

agents:
  - {name: red1, kind: rifleman, team: 1, at: [-44, -5], facing: [1, 0]}
  - {name: red2, kind: rifleman, team: 1, at: [-44, -2], facing: [1, 0]}
  - {name: red3, kind: rifleman, team: 1, at: [-44, 2], facing: [1, 0]}
  - {name: red4, kind: rifleman, team: 1, at: [-44, 5], facing: [1, 0]}
  - {name: red5, kind: rifleman, team: 1, at: [-46, -8], facing: [1, 0]}
  - {name: red6, kind: marksman, team: 1, at: [-46, 8], facing: [1, 0]}
  - {name: red7, kind: rocketeer, team: 1, at: [-46, -3], facing: [1, 0]}
  - {name: red8, kind: golem, team: 1, at: [-46.5, 3], facing: [1, 0]}
  - {name: blue1, kind: rifleman, team: 2, at: [44, 5], facing: [-1, 0]}
  - {name: blue2, kind: rifleman, team: 2, at: [44, 2], facing: [-1, 0]}
  - {name: blue3, kind: rifleman, team: 2, at: [44, -2], facing: [-1, 0]}
  - {name: blue4, kind: rifleman, team: 2, at: [44, -5], facing: [-1, 0]}
  - {name: blue5, kind: rifleman, team: 2, at: [46, 8], facing: [-1, 0]}
  - {name: blue6, kind: marksman, team: 2, at: [46, -8], facing: [-1, 0]}
  - {name: blue7, kind: rocketeer, team: 2, at: [46, 3], facing: [-1, 0]}
  - {name: blue8, kind: golem, team: 2, at: [46.5, -3], facing: [-1, 0]}

zones:
  - {name: mill, at: [-25, -19.5], radius: 5}
  - {name: market, at: [0, 0], radius: 6}
  - {name: forge, at: [25, 19.5], radius: 5}

match: {respawn: 5, score: 200}
