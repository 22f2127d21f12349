# A village on a river, drawn in Tiled. The map's objects say where everyone starts and goes.
navfolk: 1
level:
  file: ford.tmx
  blocking:
    - {layers: Walls, classes: Solid}
    - {properties: {terrain: water}, height: 0}
  bridges: Bridge
terrains: {road: 0.6, mud: 4}
areas:
  - {terrain: road, select: {properties: {terrain: road}, layers: Bridge}}
  - {terrain: mud, select: {properties: {terrain: mud}}}
kinds:
  villager: {radius: 0.35, speed: 5 km/h}
agents:
  - {name: miller, kind: villager, at: mill, goal: barn}
  - {name: pedlar, kind: villager, at: south gate, goal: orchard}
  - {name: watchman, kind: villager, at: beat, brain: route, route: beat, route_mode: back_and_forth}
zones:
  - {name: harvest, at: barn}
