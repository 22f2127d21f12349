# A shopkeeper stands at her counter. When she hears a shot, she runs to the alarm bell, rings it and hides.
#
#     navfolk run examples/shopkeeper.yaml --seconds 20 --events /dev/stdout --explain shopkeeper
#
# "ring" is the game's own action: it gets an `action` event, plays its animation, and answers. The command line is no
# game and never answers, so here the action has a length of its own. shopkeeper.c tells the same story in C.
navfolk: 1

level:
  floor: [[0, 0], [24, 0], [24, 16], [0, 16]]
  walls:
    - {polygon: [[12, 0], [12.5, 0], [12.5, 6], [12, 6]]}            # the shop front, with its door
    - {polygon: [[12, 8], [12.5, 8], [12.5, 16], [12, 16]]}
    - {polygon: [[7, 4], [8, 4], [8, 9], [7, 9]], height: 1}         # the counter
    - {polygon: [[2, 11], [12, 11], [12, 11.5], [2, 11.5]]}          # the back room

brains:
  shopkeeper:
    start: serve
    variables: {bell: point, hideout: point, stroll: 1.2}
    states:
      serve:
        do:
          sequence:
            - move_to: {place: home, speed: stroll}
            - stand
        transitions:
          - {to: alarm, when: heard_noise}
      alarm:
        do:
          sequence:
            - move_to: bell
            - action: {name: ring, seconds: 2}
        transitions:
          - {to: hide, when: {any: [done, failed]}}
      hide:
        do:
          sequence:
            - move_to: hideout
            - stand
        transitions:
          - {to: serve, when: {all: [{after: 30}, {not: {heard_noise: 20}}]}}

agents:
  - {name: shopkeeper, at: [6, 6.5], speed: 4, brain: shopkeeper, variables: {bell: [10.5, 1.5], hideout: [10, 14]}}

  # Out in the street, a robber waits for a courier.
  - name: robber
    at: [17, 12]
    facing: [0, -1]
    team: 1
    brain: sentry
    sight: {range: 6}
    weapon: {damage: 100, noise: 25}
  - {name: courier, at: [19, 1], team: 2, speed: 1.5, goal: [19, 15]}
