# A flat yard with a wall across it. Four people swap sides through its gate, and a cart goes the same way.
navfolk: 1

level:
  floor: [[0, 0], [40, 0], [40, 24], [0, 24]]
  walls:
    - {polygon: [[19, 0], [21, 0], [21, 10], [19, 10]], height: 3}       # north of the gate
    - {polygon: [[19, 14], [21, 14], [21, 24], [19, 24]], height: 3}     # south of it
    - {polygon: [[7, 5], [13, 5], [13, 10], [11, 10], [11, 7], [7, 7]], height: 2}   # an L-shaped shed
    - {polygon: [[29, 13], [32, 16], [29, 19], [26, 16]], height: 1}     # a well

kinds:
  walker: {radius: 0.5, speed: 3}
  cart: {radius: 0.9, speed: 8 km/h}

agents:
  - {name: ann, kind: walker, at: [2, 2], goal: [38, 2]}
  - {name: bob, kind: walker, at: [3, 21], goal: [35, 21]}
  - {name: cy, kind: walker, at: [36, 5], goal: [9, 9]}
  - {name: di, kind: walker, at: [37, 18], goal: [6, 18]}
  - {name: cart, kind: cart, at: [3, 13], goal: [35, 10]}
