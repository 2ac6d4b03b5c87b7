conicast: 1
up: [0, 1, 0]
background: "#102030"
camera: {eye: [4, -3, 2], look: [0, 0, 1], up: [0, 0, 1], fov: 30}
cut: {wedge: [1, 0, 0, 2, 0, -1, 0, 3]}
materials: {steel: {id: 3, color: "#9aa4ad", metal: 1}}
nodes:
  - &egg {name: "é\n", ellipsoid: {radii: [1, 2, 3]}, material: steel, clip: {x: [null, 0.5]}, shell: true}
  - *egg
  - {cylinder: {radius: 1.0e-1, height: 2}, scale: 2, rotate: [10, 20, 30], translate: [1, 2, 3]}
  - {cone: {radii: [2, 0], height: 3}, matrix: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, 7, 8, 9, 1]}
  - {capsule: {radius: 0.3, height: 1}, body: {density: 2, velocity: [1, 2, 3]}}
  - {quadric: {xx: 1, yy: 2, z: 9, c: -10}, keep: [{paraboloid: {radius: 3, height: 2}}]}
  - {sphere: {radius: 1}, patch: {points: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}}
  - {triangles: {points: [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], faces: [[0, 1, 2], [0, 2, 3]]}}
  - difference:
      - union: [{hyperboloid: {waist: 1, radius: 2, height: 3}}]
      - intersection: [{plane: {}, invert: true}, {box: {size: [1, 2, 3]}}]
