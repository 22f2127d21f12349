# A demon hunts a monk through a village and into his abbey. Sentries hold its two gates, a warden walks the
# cloister, the monk's guardian circles him with fireballs, and the villagers run. The demon is the player's part;
# here a brain plays it.
navfolk: 1

level:
  floor: [[0, 0], [72, 0], [72, 48], [0, 48]]
  walls:
    # The abbey's wall, with a gate to the west, a gate to the south, and a breach to the north that nobody watches.
    - {polygon: [[36, 5], [44, 5], [44, 6], [37, 6], [37, 18], [36, 18]], height: 4}
    - {polygon: [[47, 5], [72, 5], [72, 6], [47, 6]], height: 4}
    - {polygon: [[36, 22], [37, 22], [37, 35], [53, 35], [53, 36], [36, 36]], height: 4}
    - {polygon: [[57, 35], [72, 35], [72, 36], [57, 36]], height: 4}
    - {polygon: [[72, 5], [73, 5], [73, 36], [72, 36]], height: 4}
    # The chapel, with a door to the west and one to the south.
    - {polygon: [[61, 6], [62, 6], [62, 10], [61, 10]], height: 4}
    - {polygon: [[61, 13], [62, 13], [62, 17], [65, 17], [65, 18], [61, 18]], height: 4}
    - {polygon: [[68, 17], [72, 17], [72, 18], [68, 18]], height: 4}
    - {polygon: [[69, 9.5], [70.5, 9.5], [70.5, 13.5], [69, 13.5]], height: 1}   # the altar
    # The cloister: four pillars round a pond, which stops feet but not eyes or fireballs.
    - {polygon: [[46, 14], [47.5, 14], [47.5, 15.5], [46, 15.5]]}
    - {polygon: [[55, 14], [56.5, 14], [56.5, 15.5], [55, 15.5]]}
    - {polygon: [[46, 25], [47.5, 25], [47.5, 26.5], [46, 26.5]]}
    - {polygon: [[55, 25], [56.5, 25], [56.5, 26.5], [55, 26.5]]}
    - {polygon: [[51, 17.5], [54, 20.5], [51, 23.5], [48, 20.5]], height: 0}
    - {polygon: [[63, 24], [69, 24], [69, 25], [63, 25]], height: 1.3}   # herb beds, which hide a demon that crouches
    - {polygon: [[63, 29], [69, 29], [69, 30], [63, 30]], height: 1.3}
    - {polygon: [[39.5, 9], [41, 9], [41, 13], [39.5, 13]], height: 2}   # a woodpile
    # The village: an inn with two doors, houses, a well and stalls.
    - {polygon: [[17, 6], [29, 6], [29, 9], [28, 9], [28, 7], [18, 7], [18, 14], [21, 14], [21, 15], [17, 15]]}
    - {polygon: [[29, 12], [29, 15], [24, 15], [24, 14], [28, 14], [28, 12]]}
    - {polygon: [[5, 5], [12, 5], [12, 12], [5, 12]]}
    - {polygon: [[5, 19], [13, 19], [13, 24], [9, 24], [9, 28], [5, 28]]}
    - {polygon: [[14, 32], [21, 32], [21, 39], [14, 39]]}
    - {polygon: [[25, 29], [31, 29], [31, 35], [25, 35]]}
    - {polygon: [[21, 20.5], [22.5, 22], [21, 23.5], [19.5, 22]], height: 1.3}
    - {polygon: [[27, 19], [28.5, 19], [28.5, 23], [27, 23]], height: 2.2}
    - {polygon: [[29, 41], [38, 41], [38, 42], [29, 42]], height: 2}   # hedges
    - {polygon: [[43, 40], [49, 40], [49, 41], [43, 41]], height: 2}
    - {polygon: [[61, 41], [67, 41], [67, 44], [61, 44]], height: 2.5}   # a haystack

brains:
  # Picks one of three ways in, runs for the monk, and claws at whoever comes near.
  demon:
    start: approach
    variables: {prey: agent, west_gate: point, south_gate: point, breach: point}
    states:
      approach:
        do:
          random:
            - move_to: {place: west_gate, within: 2}
            - move_to: {place: south_gate, within: 2}
            - move_to: {place: breach, within: 2}
        transitions:
          - {to: hunt, when: done}
      hunt:
        do:
          parallel:
            - repeat: {do: {move_to: {place: prey, within: 1.2}}}
            - repeat: {do: attack}

kinds:
  villager: {team: 2, radius: 0.4, speed: 4, health: 50, brain: civilian, sight: {range: 10, fov: 240}}
  sentry:
    team: 2
    brain: sentry
    squad: watch
    alert_range: 25
    sight: {range: 14, fov: 140}
    weapon: {range: 14, interval: 1.2, damage: 25, projectile_speed: 60}

agents:
  - name: demon
    at: [3, 44]
    team: 1
    radius: 0.6
    height: 2.2
    speed: 4.5
    health: 200
    brain: demon
    variables: {prey: monk, west_gate: [33, 20], south_gate: [55, 39], breach: [45.5, 2.5]}
    sight: {range: 6, fov: 120}
    weapon: {range: 2, interval: 0.8, wind_up: 0.2, damage: 35, projectile_speed: 0, noise: 8}

  - {name: monk, kind: villager, at: [58, 20], health: 100, speed: 3.2}
  - name: guardian
    at: [51, 11]
    team: 2
    health: 250
    brain: guard
    ward: monk
    sight: {range: 15, fov: 120}
    weapon: {damage: 35, muzzle: {forward: 0.5, right: 0.3, height: 1.3}}
  - name: warden   # he knows all that the sentries see, and fights from behind the pillars
    at: [66.5, 21]
    team: 2
    speed: 2
    brain: skirmisher
    squad: watch
    sight: {range: 10}
    weapon: {range: 8, damage: 10}

  - {name: west_sentry, kind: sentry, at: [33.5, 16.5], facing: [-1, 0.4]}
  - {name: south_sentry, kind: sentry, at: [58.5, 38.5], facing: [-0.6, 1]}

  - {name: baker, kind: villager, at: [17, 26]}
  - {name: brewer, kind: villager, at: [23, 10]}
  - {name: cooper, kind: villager, at: [15, 16]}
  - {name: farmer, kind: villager, at: [41, 44]}
  - {name: miller, kind: villager, at: [11, 33]}
  - {name: shepherd, kind: villager, at: [24, 40]}
  - {name: smith, kind: villager, at: [25, 25]}
  - {name: weaver, kind: villager, at: [31, 3]}

waypoints: [[43.5, 11.5], [51, 11], [59, 11.5], [66.5, 11.5], [66.5, 21], [59, 21],
            [59.5, 29.5], [51, 30], [43.5, 29.5], [43, 20]]

match: {respawn: 6}
