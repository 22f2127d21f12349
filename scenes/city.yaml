# A small city: signals, crosswalks, a roundabout, a bridge, a railway with level crossings, a harbour and an airfield.
#   navfolk run scenes/city.yaml --seconds 300 --picture city.png
navfolk: 1

traffic:
  roads:
    - {name: High Street, points: [[-240, 0], [240, 0]], lanes: 2, speed: 50 km/h, pavements: true}
    - {name: Station Road, points: [[0, -260], [0, 130]], lanes: 2, speed: 50 km/h, pavements: true}
    - {name: Mill Lane, points: [[-240, -110], [180, -110]], speed: 30 km/h, pavements: true}
    - {name: Quay, points: [[-240, 130], [240, 130]], speed: 40 km/h, pavements: true}
    - {name: West Street, points: [[-120, -110], [-120, 130]], speed: 30 km/h, pavements: true}
    - {name: East Street, points: [[120, -110], [120, 130]], speed: 30 km/h, pavements: true}
    - {name: Town Wall, points: [[-240, 130], [-240, -260], [0, -260]], speed: 50 km/h, pavements: true}
    - {name: Dock Road, points: [[240, 0], [240, 130]], speed: 40 km/h, pavements: true}
    - name: Viaduct             # it rises over the railway
      points: [[240, 0], [240, -70], [240, 6, -160], [240, 6, -195], [240, -245], [240, -260]]
      speed: 60 km/h
    - {name: Airfield Road, points: [[0, -260], [240, -260], [340, -260]], speed: 60 km/h}

  rails:
    - name: Coast Line
      points: [[-420, 120], [-400, -90], [-300, -180], [-180, -185], [0, -185], [180, -185], [300, -180], [420, -110], [440, 120]]
      curved: true

  junctions:
    - {name: Cross, at: [0, 0], green: 18}
    - {name: Market, at: [-120, 0], control: signals, green: 14}
    - {at: [240, 0], control: roundabout}
    - {at: [120, -110], control: stop}
    - {at: [0, -260], control: give_way}

  cars: 70
  pedestrians: 120
  vehicles:
    - {name: taxi, at: [-60, 130], checkpoints: [[60, 130], [240, -60], [300, -260]]}
    - name: bus
      at: [-180, 3]
      length: 12
      width: 2.5
      speed: 40 km/h
      acceleration: 1.2
      checkpoints: [[60, 0], [240, 70], [60, 130], [-240, 70]]
      circuit: true
  trains:
    - {name: local, wagons: [22, 22, 16, 16], speed: 60 km/h, checkpoints: [[-415, 0], [100, -185], [438, 90]]}
  ships:
    - {name: ferry, trajectory: [[-40, 160], [160, 160], [300, 260], [100, 330], [-200, 300], [-240, 190]], speed: 7}
    - {name: tug, length: 16, width: 6, trajectory: [[0, 215], [-110, 215], [-110, 265], [110, 265], [110, 215]], speed: 4}
  planes:
    - name: trainer
      length: 9
      width: 11
      speed: 32
      bank: 40
      trajectory: [[0, 0, -300], [220, 0, -300], [560, 40, -300], [560, 80, 380], [-560, 80, 380], [-560, 45, -300],
                   [-200, 0, -300]]
