# A scene of format 1 with every section. Every release must load it and play it, so once one is out, only add to it.
navfolk: 1
level:
  index: true
  floor: [[0, 0], [50, 0], [50, 40], [0, 40]]
  walls:
    - {polygon: [[24, 0], [26, 0], [26, 12], [24, 12]], height: 2.5}
kinds:
  walker: {radius: 0.3, height: 1.7, speed: 9 km/h, acceleration: 9, turn_rate: 400, stop_distance: 0.1, priority: 1,
           costs: {mud: 4}}
  soldier: &soldier
    brain: soldier
    class: infantry
    health: 80
    captures: true
    visibility: 0.9
    footsteps: 4
    hearing: 1.5
    alert_range: 10
    sight: {range: 25, fov: 140, eye_height: 1.6, notice: 0.5, fade: 3, memory: 20}
    weapon:
      {range: 15, interval: 1, wind_up: 0.3, damage: [20, 40], spread: 1, noise: 15, projectile_speed: 30,
       muzzle: {forward: 0.4, right: 0.1, height: 1.3}, hurts: [infantry], host_release: false}
  watchman: {<<: *soldier, brain: guard, patrol: yard, variables: {patrol_speed: 2}}
brains:
  keeper:
    start: round
    variables: {bell: point, boss: agent, pace: 2, armed: false}
    states:
      round:
        do: follow_route
        transitions:
          - {to: alarm, when: {all: [{after: 3}, {not: {is_set: armed}}]}}
      alarm:
        do:
          sequence:
            - move_to: {place: bell, speed: pace}
            - timeout: {seconds: 5, do: {action: {name: ring, seconds: 1}}}
            - set: {variable: armed, value: true}
        transitions:
          - {to: round, when: {any: [done, failed]}}
agents:
  - {name: ann, kind: walker, at: [20, 2], goal: [30, 0, 2], or_nearest: true}
  - {name: rex, kind: walker, at: [18, 2], follow: ann, stop_distance: 1}
  - {name: hero, at: [45, 5], facing: [0, 1], mover: player, conspicuous: true}
  - {name: tom, at: [40, 2]}
  - {name: tim, at: [42, 2]}
  - name: keeper
    at: [5, 5]
    brain: keeper
    variables: {bell: [2, 2], boss: ann}
    route: [[5, 9], {to: [9, 9], wait: 1}, {direction: [0, -1], distance: 3}, {direction: [-1, 0], duration: 1}]
    route_mode: back_and_forth
  - {name: red, kind: soldier, team: 1, at: [15, 30]}
  - {name: watch, kind: watchman, team: 1, at: [10, 22]}
  - {name: minder, kind: watchman, team: 1, at: [12, 34], ward: red}
  - {name: blue, kind: soldier, team: 2, at: [46, 30], facing: [-1, 0]}
links:
  - {name: vault, from: [23, 2], to: [27, 2], type: jump}
waypoints:
  yard: [[8, 20], [30, 20], [30, 36], [8, 36]]
zones:
  - {name: hill, at: [22, 30], radius: 4, team: 0, capture_seconds: 2}
match: {respawn: 4, score: 10, friendly_fire: false}
obstacles:
  - {at: [35, 26], facing: [0, 1], length: 3, width: 0.2, height: 2, blocks_sight: true, blocks_shots: false}
  - {name: barrel, at: [38, 12], radius: 0.6, blocks_walking: true}
  - {name: door, polygon: [[40, 14], [44, 14], [44, 15], [40, 15]], open_to: [1]}
terrains: {mud: 2, water: forbidden}
areas:
  - {terrain: mud, polygon: [[14, 4], [20, 4], [17, 10]]}
  - {terrain: water, polygon: [[30, 6], [34, 6], [34, 9], [30, 9]]}
traffic:
  left_hand: false
  roads:
    - {name: high, points: [[-80, -20], [120, -20]], lanes: 2, speed: 30 mph, pavements: true, priority: 1}
    - {name: mill, points: [[-20, -100], [-20, 40]]}
    - {name: bend, points: [[70, -20], [50, -50], [-20, -55]], curved: true, one_way: true}
  rails:
    - {points: [[-100, -80], [60, -80]]}
  junctions:
    - {name: cross, at: [-20, -20], control: signals, green: 8, offset: 2, crosswalks: true}
  cars: 3
  pedestrians: 2
  vehicles:
    - {name: bus, at: [0, -18], length: 10, width: 2.5, checkpoints: [[40, -20], [-20, 20]], circuit: true, depart: 1}
  trains:
    - {name: local, wagons: [12], speed: 15 m/s, checkpoints: [[-60, -80], [40, -80]]}
  ships:
    - {name: tug, trajectory: [[0, 100], [200, 120], [90, 260]], speed: 10 kn, heel: 5}
  planes:
    - {name: trainer, trajectory: [[0, 0, -200], [400, 0, -200], [600, 80, 300], [-400, 60, 200]], bank: 35}
groups:
  - {name: pair, members: [tom, tim], goal: [36, 8], facing: [0, 1], formation: line, spacing: 1, width: 6, speed: 2,
     match_speed: true, or_nearest: true}
  - {name: escort, slots: [[1, 0], [-1, 0]]}
spots:
  - {name: bench, tags: seat, slots: [[44, 12], [46, 12]], facing: [0, 1]}
interests:
  - {agent: hero, radius: 100}
  - {at: [5, 5], radius: 10}
