# A little of everything. The soak saves it again and again, with one more node at the end.
conicast: 1
name: Soak
camera: {eye: [9, -9, 5], look: [0, 0, 1]}
avatars: {use: figure, walk: sway}
materials:
  stone: {color: "#999"}
  oak: {color: "#863"}
  fuel: {color: "#e73", id: 1}
  steel: {color: "#9aa", id: 2}
parts:
  figure:
    capsule: {radius: 0.2, height: 1}
    translate: [0, 0, 0.7]
    children: [{name: arm, sphere: {radius: 0.15}, translate: [0, 0, 0.9]}]
  pin:
    cells:
      - {id: 1, cylinder: {radius: 0.15, height: 2}, material: fuel}
      - id: 2
        material: steel
        difference: [{cylinder: {radius: 0.2, height: 2}}, {cylinder: {radius: 0.15, height: 2}}]
      - {id: 3, cylinder: {radius: 0.2, height: 2}, invert: true, void: true}
clips:
  sway: {frames: {arm: {translate: {times: [0, 1, 2], values: [[0, 0, 0.9], [0.5, 0, 0.9], [0, 0, 0.9]]}}}}
  turn: {frames: {arm: {rotate: {times: [0, 1, 2, 3], values: [[0, 0, 0], [0, 0, 120], [0, 0, 240], [0, 0, 360]]}}}}
nodes:
  - {name: ground, plane: {}, material: stone}
  - {name: core, lattice: {pitch: [0.5, 0.5, 2], count: [4, 4, 1], tiles: pin}, translate: [-3, 0, 1]}
  - {name: ring, torus: {radius: 0.8, tube: 0.2}, translate: [0, 3, 0.2], material: steel}
  - name: arch
    material: stone
    translate: [3, 0, 1]
    difference:
      - box: {size: [2, 0.5, 2]}
      - {cylinder: {radius: 0.7, height: 1}, rotate: [90, 0, 0], translate: [0, 0, -0.7]}
  - name: mill
    play: turn
    translate: [0, -3, 0]
    children: [{name: arm, box: {size: [2, 0.2, 0.4]}, translate: [0, 0, 0.3], material: oak}]
  - {name: dancer, use: figure, play: sway, translate: [2, 2, 0]}
  - {name: sail, triangles: {points: [[-2, 3, 0], [-1, 3, 0], [-2, 3, 2]]}, material: oak}
  - {name: ball, sphere: {radius: 0.4}, body: {bounce: 0.7}, translate: [0, 0, 3], material: fuel}
  - {name: crate, box: {size: [0.6, 0.6, 0.6]}, body: true, translate: [0.3, 0, 1], material: oak}
  - {name: shelf, children: [{name: item0, sphere: {radius: 0.2}, translate: [0, 0, 4]}]}
