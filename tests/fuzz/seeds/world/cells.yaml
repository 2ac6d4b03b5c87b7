materials: {steel: {color: "#999"}}
parts:
  ball: {sphere: {radius: 0.4}}
nodes:
  - {torus: {radius: 3, tube: [1, 0.5]}}
  - cells:
      - {id: 4, name: core, sphere: {radius: 1}, material: steel}
      - {id: 0, sphere: {radius: 2}, void: true}
      - box: {size: [9, 9, 9]}
        fill: {lattice: {pitch: [1, 2], count: [2, 2], outer: ball, tiles: [[ball, null], [null, ball]]}}
  - {lattice: {hex: x, pitch: [1, 2], rings: 3, layers: 2, tiles: ball}}
