# One of each sort of map that has fixed keys.
navfolk: 1
level:
  file: ford.tmx
  walls: [{polygon: cart}]
  blocking: {layers: Walls}
  bridges: {layers: Bridge}
  parts: [{file: market_hall.obj, at: [200, 0, 200]}]
terrains: {mud: 2}
areas: [{terrain: mud, polygon: mill}]
obstacles: [{at: [12, 2]}]
links: [{from: mill, to: barn}]
brains:
  idler: {start: idle, subtrees: {rest: {do: stand}}, states: {idle: {do: stand, transitions: [{to: idle, when: done}]}}}
kinds:
  archer: {crouch: {speed: 1}, sight: {range: 5}, weapon: {muzzle: {height: 1}}}
agents: [{at: mill, brain: route, route: [{to: barn}]}]
groups: [{name: band}]
interests: [{at: barn, radius: 20}]
zones: [{name: hill, at: barn}]
spots: [{tags: bed, at: barn}]
match: {score: 1}
traffic:
  roads: [{points: [[0, 500], [200, 500]]}, {points: [[100, 400], [100, 600]]}]
  rails: [{points: [[0, 800], [500, 800]]}]
  tiles: {map: "###"}
  junctions: [{at: [100, 500]}]
  changes: [{time: 5, road: {name: road1}}, {time: 6, rail: {name: rail1}}]
  vehicles: [{name: taxi, checkpoints: [{to: [20, 500]}, [180, 500]]}]
  trains: [{checkpoints: [[100, 800], [400, 800]]}]
  ships: [{trajectory: [[0, 0], [400, 0], [400, 400]]}]
  planes: [{trajectory: [[0, 0, 0], [900, 0, 0], [3000, 200, 0], [0, 200, 3000]]}]
