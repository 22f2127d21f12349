# Sixty people cross a market hall: thirty on the ground, under the bridge, and thirty over it.
navfolk: 1

level:
  file: market_hall.obj

kinds:
  shopper: {radius: 0.35, speed: 2}
  porter: {radius: 0.35, speed: 2.6}

agents:
  # From the west end to the east end, between the stalls.
  - {name: west1, kind: shopper, at: [1.2, 0, 7], goal: [46.8, 0, 7]}
  - {name: west2, kind: shopper, at: [2.6, 0, 8.3], goal: [45.4, 0, 8.3]}
  - {name: west3, kind: shopper, at: [1.2, 0, 9.6], goal: [46.8, 0, 9.6]}
  - {name: west4, kind: shopper, at: [2.6, 0, 10.9], goal: [45.4, 0, 10.9]}
  - {name: west5, kind: shopper, at: [1.2, 0, 12.2], goal: [46.8, 0, 12.2]}
  - {name: west6, kind: shopper, at: [2.6, 0, 13.5], goal: [45.4, 0, 13.5]}
  - {name: west7, kind: shopper, at: [1.2, 0, 14.8], goal: [46.8, 0, 14.8]}
  - {name: west8, kind: shopper, at: [2.6, 0, 16.1], goal: [45.4, 0, 16.1]}
  - {name: west9, kind: shopper, at: [1.2, 0, 17.4], goal: [46.8, 0, 17.4]}
  - {name: west10, kind: shopper, at: [2.6, 0, 18.7], goal: [45.4, 0, 18.7]}
  - {name: west11, kind: shopper, at: [1.2, 0, 20], goal: [46.8, 0, 20]}
  - {name: west12, kind: shopper, at: [2.6, 0, 21.3], goal: [45.4, 0, 21.3]}
  - {name: west13, kind: shopper, at: [1.2, 0, 22.6], goal: [46.8, 0, 22.6]}
  - {name: west14, kind: shopper, at: [2.6, 0, 23.9], goal: [45.4, 0, 23.9]}
  - {name: west15, kind: shopper, at: [1.2, 0, 25.2], goal: [46.8, 0, 25.2]}

  # From the east end to the west end, against them.
  - {name: east1, kind: shopper, at: [38.2, 0, 25.5], goal: [2, 0, 27.5]}
  - {name: east2, kind: shopper, at: [39.3, 0, 24.2], goal: [3.7, 0, 27.5]}
  - {name: east3, kind: shopper, at: [38.2, 0, 22.9], goal: [5.4, 0, 27.5]}
  - {name: east4, kind: shopper, at: [39.3, 0, 21.6], goal: [7.1, 0, 27.5]}
  - {name: east5, kind: shopper, at: [38.2, 0, 20.3], goal: [8.8, 0, 27.5]}
  - {name: east6, kind: shopper, at: [39.3, 0, 19], goal: [2, 0, 29]}
  - {name: east7, kind: shopper, at: [38.2, 0, 17.7], goal: [3.7, 0, 29]}
  - {name: east8, kind: shopper, at: [39.3, 0, 16.4], goal: [5.4, 0, 29]}
  - {name: east9, kind: shopper, at: [38.2, 0, 15.1], goal: [9.3, 0, 18.5]}
  - {name: east10, kind: shopper, at: [39.3, 0, 13.8], goal: [10.2, 0, 16.8]}
  - {name: east11, kind: shopper, at: [38.2, 0, 12.5], goal: [9.3, 0, 15.1]}
  - {name: east12, kind: shopper, at: [39.3, 0, 11.2], goal: [10.2, 0, 13.4]}
  - {name: east13, kind: shopper, at: [38.2, 0, 9.9], goal: [9.3, 0, 11.7]}
  - {name: east14, kind: shopper, at: [39.3, 0, 8.6], goal: [10.2, 0, 10]}
  - {name: east15, kind: shopper, at: [38.2, 0, 7.3], goal: [9.3, 0, 8.3]}

  # Up the ramp and over the bridge to the south gallery.
  - {name: ramp1, kind: porter, at: [4, 0, 21.5], goal: [12.5, 4, 28]}
  - {name: ramp2, kind: porter, at: [5.3, 0, 21.5], goal: [14.1, 4, 28]}
  - {name: ramp3, kind: porter, at: [6.6, 0, 21.5], goal: [15.7, 4, 28]}
  - {name: ramp4, kind: porter, at: [7.9, 0, 21.5], goal: [17.3, 4, 28]}
  - {name: ramp5, kind: porter, at: [9.2, 0, 21.5], goal: [18.9, 4, 28]}
  - {name: ramp6, kind: porter, at: [4, 0, 23], goal: [12.5, 4, 29.5]}
  - {name: ramp7, kind: porter, at: [5.3, 0, 23], goal: [14.1, 4, 29.5]}
  - {name: ramp8, kind: porter, at: [6.6, 0, 23], goal: [15.7, 4, 29.5]}
  - {name: ramp9, kind: porter, at: [7.9, 0, 23], goal: [17.3, 4, 29.5]}
  - {name: ramp10, kind: porter, at: [9.2, 0, 23], goal: [18.9, 4, 29.5]}
  - {name: ramp11, kind: porter, at: [4, 0, 24.5], goal: [12.5, 4, 31]}
  - {name: ramp12, kind: porter, at: [5.3, 0, 24.5], goal: [14.1, 4, 31]}
  - {name: ramp13, kind: porter, at: [6.6, 0, 24.5], goal: [15.7, 4, 31]}
  - {name: ramp14, kind: porter, at: [7.9, 0, 24.5], goal: [17.3, 4, 31]}
  - {name: ramp15, kind: porter, at: [9.2, 0, 24.5], goal: [18.9, 4, 31]}

  # Up the stairs and over the bridge to the north gallery.
  - {name: stairs1, kind: porter, at: [41, 0, 6.5], goal: [29, 4, 1]}
  - {name: stairs2, kind: porter, at: [42.3, 0, 6.5], goal: [30.6, 4, 1]}
  - {name: stairs3, kind: porter, at: [43.6, 0, 6.5], goal: [32.2, 4, 1]}
  - {name: stairs4, kind: porter, at: [41, 0, 8], goal: [33.8, 4, 1]}
  - {name: stairs5, kind: porter, at: [42.3, 0, 8], goal: [35.4, 4, 1]}
  - {name: stairs6, kind: porter, at: [43.6, 0, 8], goal: [29, 4, 2.5]}
  - {name: stairs7, kind: porter, at: [41, 0, 9.5], goal: [30.6, 4, 2.5]}
  - {name: stairs8, kind: porter, at: [42.3, 0, 9.5], goal: [32.2, 4, 2.5]}
  - {name: stairs9, kind: porter, at: [43.6, 0, 9.5], goal: [33.8, 4, 2.5]}
  - {name: stairs10, kind: porter, at: [41, 0, 11], goal: [35.4, 4, 2.5]}
  - {name: stairs11, kind: porter, at: [42.3, 0, 11], goal: [29, 4, 4]}
  - {name: stairs12, kind: porter, at: [43.6, 0, 11], goal: [30.6, 4, 4]}
  - {name: stairs13, kind: porter, at: [41, 0, 12.5], goal: [32.2, 4, 4]}
  - {name: stairs14, kind: porter, at: [42.3, 0, 12.5], goal: [33.8, 4, 4]}
  - {name: stairs15, kind: porter, at: [43.6, 0, 12.5], goal: [35.4, 4, 4]}
