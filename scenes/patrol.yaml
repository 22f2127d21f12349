# A goblin fort. Its people walk routes of every sort, a watchman keeps to the waypoints, and a thief tries her luck.
# In the playground's game the thief is the player's part; here she has a route too.
navfolk: 1

level:
  floor: [[0, 0], [52, 0], [52, 34], [0, 34]]
  walls:
    # The keep, with a door to the west and one to the east.
    - {polygon: [[20, 11], [32, 11], [32, 15.5], [31, 15.5], [31, 12], [21, 12], [21, 15.5], [20, 15.5]]}
    - {polygon: [[20, 23], [32, 23], [32, 18.5], [31, 18.5], [31, 22], [21, 22], [21, 18.5], [20, 18.5]]}
    - {polygon: [[25, 16], [27, 16], [27, 18], [25, 18]], height: 1}   # the treasure chest
    # The store, with a door to the south and one to the east.
    - {polygon: [[0, 11], [4, 11], [4, 12], [0, 12]]}
    - {polygon: [[7, 11], [11, 11], [11, 6], [12, 6], [12, 12], [7, 12]]}
    - {polygon: [[11, 0], [12, 0], [12, 3], [11, 3]]}
    - {polygon: [[3, 4], [8, 4], [8, 5.5], [3, 5.5]], height: 2}   # shelves
    # The barracks, with a door to the north and one to the west.
    - {polygon: [[40, 22], [45, 22], [45, 23], [41, 23], [41, 28], [40, 28]]}
    - {polygon: [[48, 22], [52, 22], [52, 23], [48, 23]]}
    - {polygon: [[40, 31], [41, 31], [41, 34], [40, 34]]}
    - {polygon: [[44, 27], [49, 27], [49, 28.5], [44, 28.5]], height: 0.8}   # a table
    # A moat with two bridges. It has no height: it stops feet, but not eyes or arrows.
    - {polygon: [[40, 0], [42, 0], [42, 4], [40, 4]], height: 0}
    - {polygon: [[40, 7], [42, 7], [42, 13], [46, 13], [46, 15], [40, 15]], height: 0}
    - {polygon: [[49, 13], [52, 13], [52, 15], [49, 15]], height: 0}
    # Cover.
    - {polygon: [[25, 7], [27, 7], [27, 9], [25, 9]], height: 1.2}   # a cart in the goblin's way
    - {polygon: [[5, 20], [11, 20], [11, 27], [9.5, 27], [9.5, 21.5], [5, 21.5]], height: 2.5}   # a ruin
    - {polygon: [[3, 27], [5.5, 27], [5.5, 29.5], [3, 29.5]], height: 2}
    - {polygon: [[19, 30], [24, 30], [24, 31], [19, 31]], height: 2}   # hedges
    - {polygon: [[28, 30], [33, 30], [33, 31], [28, 31]], height: 2}

kinds:
  goblin: {team: 2, radius: 0.4, height: 1.3, brain: route, sight: {range: 7.5, fov: 80, notice: 0.9}}

agents:
  # Up, right, down, left, for ever.
  - name: goblin
    kind: goblin
    at: [17, 26]
    speed: 5
    route:
      - {direction: [0, -1], distance: 18}
      - {direction: [1, 0], distance: 18}
      - {direction: [0, 1], distance: 18}
      - {direction: [-1, 0], distance: 18}

  # Paces behind the moat, by the clock.
  - name: lookout
    kind: goblin
    at: [45, 3]
    speed: 2
    route:
      - {direction: [0, 1], duration: 3.5, wait: 1}
      - {direction: [1, 0], duration: 2}
      - {direction: [0, -1], duration: 3.5, wait: 1}
      - {direction: [-1, 0], duration: 2}

  # Carries sacks from the store to the barracks, and finds his own way between the points.
  - name: porter
    kind: goblin
    at: [5, 2]
    radius: 0.6
    speed: 2.2
    route_mode: back_and_forth
    route: [{to: [5, 2], wait: 2}, [26, 20], {to: [47, 31], wait: 2}]

  # Circles the chest, and dozes at two corners.
  - name: treasurer
    kind: goblin
    at: [29.5, 13.5]
    speed: 1.6
    route: [{to: [29.5, 20.5], wait: 2}, [22.5, 20.5], {to: [22.5, 13.5], wait: 2}, [29.5, 13.5]]

  # Up and down before the ruin.
  - name: scout
    kind: goblin
    at: [13, 18]
    speed: 2
    route_mode: back_and_forth
    route: [{to: [13, 18], wait: 1}, {to: [2, 18], wait: 1}]

  # Brings the news to the lookout, goes to bed and stays there.
  - name: courier
    kind: goblin
    at: [2, 16]
    speed: 4
    route_mode: once
    route: [{to: [47, 6], wait: 3}, [50, 25]]

  - name: watchman
    at: [37, 28]
    team: 2
    brain: guard
    sight: {range: 10, fov: 100, notice: 0.9}
    weapon: {range: 12, damage: 50}

  # Slips from cover to cover, robs the chest, and leaves by the other door.
  - name: thief
    at: [1.5, 32]
    team: 1
    radius: 0.4
    speed: 3.5
    visibility: 0.7
    footsteps: 4
    brain: route
    route:
      - {to: [8, 23], wait: 2}
      - {to: [23.5, 17], wait: 4}
      - [37, 20]
      - {to: [30, 32.5], wait: 2}
      - {to: [1.5, 32], wait: 3}

waypoints: [[14.5, 4.5], [26, 4.5], [37, 5.5], [37, 17], [37, 28], [26, 28], [14.5, 28], [14.5, 17],
            [5.5, 15], [5.5, 8.5], [9.5, 8], [9.5, 4.5]]

match: {respawn: 5}
