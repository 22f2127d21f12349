# Links, a team's door, crates, and terrain with costs. Everyone runs laps from the start to the top of the plateau.
#
#   navfolk run scenes/obstacle_course.yaml --seconds 40 --picture course.png
#   navfolk path scenes/obstacle_course.yaml --from 3,18 --to 56,3,4 --legs
navfolk: 1
level: {file: obstacle_course.obj}

terrains: {road: 0.5, mud: 4, water: forbidden}
areas:
  - {terrain: mud, polygon: [[9, 11], [15, 9], [21, 12], [22, 21], [16, 25], [9, 22]]}
  - {terrain: water, polygon: [[32, 9], [37, 7], [41, 11], [41, 20], [36, 23], [32, 19]]}
  - {terrain: road, polygon: [[1, 23], [3, 22], [9, 30.5], [50, 30.5], [54, 16], [57, 16], [52, 33.5], [7, 33.5]]}

obstacles:
  - {name: gate, at: [27.5, 0, 32], length: 0.4, width: 4, height: 2.5, open_to: [1]}
  - {at: [14, 5], length: 2, width: 2, height: 1.2}
  - {at: [18, 3], length: 2, width: 2, height: 1.2, facing: [2, 1]}
  - {at: [45, 22], length: 3, width: 1.5, height: 1.2, facing: [1, -1]}
  - {at: [35, 3], radius: 0.8, height: 1.2}

links:
  - {name: north_leap, type: jump, from: [25.5, 0, 7], to: [29.5, 0, 7]}
  - {name: south_leap, type: jump, from: [25.5, 0, 17], to: [29.5, 0, 17]}
  - {name: ladder, type: ladder, from: [43.4, 0, 7], to: [44.6, 3, 7], cost: 6}
  - {name: lift, type: lift, from: [55.5, 0, 15], to: [55.5, 3, 13], open_to: [1]}
  - {name: way_home, type: teleporter, from: [58, 3, 2], to: [2, 0, 14], two_way: false}

kinds:
  runner: {speed: 4, brain: route}                   # keeps out of the mud, and cannot swim
  steward: {speed: 4, brain: route, team: 1}         # has the keys to the gate and the lift
  otter: {speed: 3, brain: route, costs: {mud: 1, water: 0.7}}

agents:
  - {name: ann, kind: runner, at: [3, 12], route: [[55, 3, 4], [3, 0, 12]]}
  - {name: bob, kind: runner, at: [5, 10], route: [[55, 3, 6], [5, 0, 10]]}
  - {name: cy, kind: runner, at: [3, 8], route: [[53, 3, 4], [3, 0, 8]]}
  - {name: dee, kind: steward, at: [3, 20], route: [[57, 3, 9], [3, 0, 20]]}
  - {name: eli, kind: steward, at: [3, 26], route: [[54, 3, 10], [3, 0, 26]]}
  - {name: otter, kind: otter, at: [5, 17], route: [[50, 3, 8], [5, 0, 17]]}
