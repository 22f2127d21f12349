# What format1.yaml cannot also have: a 3D level to bake, and SUMO's files.
navfolk: 1
level: {file: ramp.obj, cell_size: 0.25}
agents: [{at: [1, 1], goal: [5, 0.5, 2]}]
traffic: {network: road.net.xml, trips: road.rou.xml}
