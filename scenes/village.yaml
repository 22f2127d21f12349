# A day in a village takes four minutes. Its people grow hungry and tired, and each weighs those needs against work:
# they eat at the inn, sleep in the bed nearest to home, and rest on the bench when all the work is taken. Nobody is
# told where to go. There are fewer seats than people, so meals are taken in turns.
#
#     navfolk run scenes/village.yaml --seconds 100 --explain ada
navfolk: 1

level:
  floor: [[0, 0], [56, 0], [56, 40], [0, 40]]
  walls:
    # Three cottages, each with its door to the south.
    - {polygon: [[3, 3], [13, 3], [13, 11], [9.5, 11], [9.5, 10.5], [12.5, 10.5], [12.5, 3.5], [3.5, 3.5],
                 [3.5, 10.5], [6.5, 10.5], [6.5, 11], [3, 11]], height: 2.4}
    - {polygon: [[16, 3], [26, 3], [26, 11], [22.5, 11], [22.5, 10.5], [25.5, 10.5], [25.5, 3.5], [16.5, 3.5],
                 [16.5, 10.5], [19.5, 10.5], [19.5, 11], [16, 11]], height: 2.4}
    - {polygon: [[29, 3], [39, 3], [39, 11], [35.5, 11], [35.5, 10.5], [38.5, 10.5], [38.5, 3.5], [29.5, 3.5],
                 [29.5, 10.5], [32.5, 10.5], [32.5, 11], [29, 11]], height: 2.4}
    # The inn, with its door to the north, and its table.
    - {polygon: [[4, 25], [9, 25], [9, 25.5], [4.5, 25.5], [4.5, 35.5], [17.5, 35.5], [17.5, 25.5], [13, 25.5],
                 [13, 25], [18, 25], [18, 36], [4, 36]], height: 2.4}
    - {polygon: [[9, 30], [13, 30], [13, 31.2], [9, 31.2]], height: 0.8}
    # The well, the anvil and the stall.
    - {polygon: [[25, 18], [26.2, 19.2], [25, 20.4], [23.8, 19.2]], height: 1}
    - {polygon: [[47, 6], [48.5, 6], [48.5, 7], [47, 7]], height: 0.9}
    - {polygon: [[44, 15], [45, 15], [45, 19], [44, 19]], height: 1}

terrains: {field: 1.5}
areas:
  - {terrain: field, polygon: [[32, 26], [53, 26], [53, 37], [32, 37]]}

spots:
  - {name: west_cottage, tags: bed, slots: [[5, 5], [7, 5], [9, 5], [11, 5]], facing: [0, 1]}
  - {name: middle_cottage, tags: bed, slots: [[18, 5], [20, 5], [22, 5], [24, 5]], facing: [0, 1]}
  - {name: east_cottage, tags: bed, slots: [[31, 5], [33, 5], [35, 5], [37, 5]], facing: [0, 1]}
  - {name: table, tags: [meal, seat], slots: [[10, 29.4], [12, 29.4]], facing: [0, 1]}
  - {name: table, tags: [meal, seat], slots: [[10, 31.8], [12, 31.8]], facing: [0, -1]}
  - {name: bench, tags: seat, slots: [[23.5, 23], [25, 23], [26.5, 23]], facing: [0, -1]}
  - {name: well, tags: work, at: [27, 19.2], facing: [-1, 0]}
  - {name: anvil, tags: work, at: [47.7, 7.6], facing: [0, -1]}
  - {name: stall, tags: work, at: [45.6, 17], facing: [-1, 0]}
  - {name: field, tags: work, slots: [[35, 29], [42, 29], [49, 29], [38, 34], [46, 34]], facing: [0, 1]}

brains:
  villager:
    start: live
    variables: {hunger: 0, tiredness: 0}
    subtrees:
      # Needs rise all the time, so a spot must lower one faster than that.
      satisfy:
        parameters: [need, at, rate, linger]
        do:
          use:
            tag: at
            radius: 80
            do:
              - distance: {to: home, weight: -1}
              - sequence: [{ramp: {variable: need, to: 0, rate: rate}}, {wait: linger}]
    do:
      parallel:
        - repeat: {ramp: {variable: hunger, to: 100, rate: 0.5}}
        - repeat: {ramp: {variable: tiredness, to: 100, rate: 0.4}}
    states:
      live:
        do:
          utility:
            inertia: 0.7   # enough to finish a meal or a night's sleep
            do:
              - option:
                  - vacant: {tag: meal, radius: 80}
                  - value: {of: hunger, best: 100, curve: square, weight: 2.5}
                  - satisfy: {need: hunger, at: meal, rate: 10, linger: 2}
              - option:
                  - value: {of: tiredness, best: 100, curve: square}
                  - clock: {period: 240, worst: 160, best: 180}   # night
                  - satisfy: {need: tiredness, at: bed, rate: 2.4, linger: 30}
              - option:
                  - vacant: {tag: work, radius: 80}
                  - value: 0.5
                  - use: {tag: work, radius: 80, do: [chance, {action: {name: work, seconds: 20}}]}
              - option:
                  - value: 0.1
                  - selector: [{use: {tag: seat, do: {wait: 8}}}, wander]

kinds:
  villager: {brain: villager, radius: 0.4, speed: 2.2}

agents:
  - {name: ada, kind: villager, at: [6, 8], variables: {hunger: 60}}
  - {name: bram, kind: villager, at: [8, 8], variables: {hunger: 10}}
  - {name: cora, kind: villager, at: [10, 8], variables: {hunger: 35}}
  - {name: dirk, kind: villager, at: [8, 6.5], variables: {hunger: 50, tiredness: 20}}
  - {name: edda, kind: villager, at: [19, 8], variables: {hunger: 20}}
  - {name: finn, kind: villager, at: [21, 8], variables: {hunger: 70}}
  - {name: gwen, kind: villager, at: [23, 8]}
  - {name: hugo, kind: villager, at: [21, 6.5], variables: {hunger: 45, tiredness: 10}}
  - {name: ida, kind: villager, at: [32, 8], variables: {hunger: 5}}
  - {name: joss, kind: villager, at: [34, 8], variables: {hunger: 28}}
  - {name: kit, kind: villager, at: [36, 8], variables: {hunger: 55}}
  - {name: lena, kind: villager, at: [34, 6.5], variables: {hunger: 15, tiredness: 25}}
