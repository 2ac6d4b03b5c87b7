# Every key of version 1. Exhibits stand 20 apart along x, to be measured from above.
conicast: 1
$schema: world.schema.json
name: Musée 🏛
up: [0, 1, 0]
gravity: 3.71
background: "#123"
camera: {eye: [4, -3, 2], look: [0, 0, 1], up: [1, 0, 0], fov: 30}
cut: {wedge: [1, 0, 0, 2, 0, -1, 0, 3]}
hide: [water]
avatars: {use: pin, walk: rise, eye_height: 1.25, facing: [1, 0, 0]}
materials:
  steel: {color: "#9aa4ad", metal: 1, gloss: 0.75, glow: 0.125, id: 26}
  water: {}
parts:
  pin: &ball {sphere: {radius: 0.5}}
  peg: {box: {size: [0.5, 0.5, 3]}}
  rider: {name: seat, sphere: {radius: 1}}
  guest: {include: guest.yaml, translate: [0, 0, 2]}
  atom:
    include: atoms.pdb
    molecule: {style: space-filling, color: chain, model: 2, conformer: B, assembly: none}
clips:
  rise:
    duration: 4
    frames: {seat: {translate: {times: [0, 2], values: [[0, 0, 0], [0, 0, 4]]}}}
  hop:
    frames: {seat: {translate: {times: [0, 0.5, 3], values: [[0, 0, 0], [0, 0, 7], [0, 0, 0]], interpolation: step}}}
  swell:
    frames: {seat: {scale: {times: [0, 2], values: [1, [3, 3, 3]], interpolation: cubic, tangents: [[0, 2], [0, 0]]}}}
  turn:
    frames: {arm: {rotate: {times: [0, 3], values: [[0, 0, 0], [1, 0, 0, 1]], interpolation: linear}}}
nodes:
  - {name: globe, sphere: {radius: 2}, material: steel}
  - {translate: [20, 0, 0], ellipsoid: {radii: [2, 1, 3]}}
  - {translate: [40, 0, 0], box: {size: [2, 4, 6]}}
  - {translate: [60, 0, 0], cylinder: {radius: 1, height: 4}, rotate: [90, 0, 0]}
  - {translate: [80, 0, 0], cone: {radii: [2, 1], height: 4}}
  - {translate: [100, 0, 0], capsule: {radius: 1, height: 2}}
  - {translate: [120, 0, 0], paraboloid: {radius: 2, height: 4}, scale: [1, 1, -1]}
  - {translate: [140, 0, 0], hyperboloid: {waist: 3, radius: 5, height: 2}, clip: {z: [null, 0]}}
  - {translate: [160, 0, 0], torus: {radius: 3, tube: [1, 0.5]}}
  - {translate: [180, 0, 0], plane: {}, invert: true, keep: [{<<: *ball, scale: 2}]}
  - {translate: [200, 0, 0], quadric: {xx: 1, yy: 2, zz: 3, xy: 0.5, xz: 0.25, yz: -1, x: 0.1, y: 0.2, z: 0.3, c: -5}}
  - translate: [220, 0, 0]
    triangles: {points: [[9, 9, 9], [0, 0, 0], [4, 0, 2], [0, 4, 1]], faces: [[1, 2, 3]],
                normals: [[0, 0, 1], [0, 0, 1], [0, 0, 1], [0, 0, 1]]}
  - {translate: [240, 0, 0], sphere: {radius: 1}, patch: {points: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], apex: [0, 0, -0.9], rest: true}}
  - {translate: [260, 0, 0], sphere: {radius: 1}, clip: {z: [null, 0]}, shell: true}
  - translate: [280, 0, 0]
    difference:
      - union: [{box: {size: [4, 4, 2]}}, {sphere: {radius: 1}, translate: [3, 0, 0]}]
      - intersection: [{sphere: {radius: 1}, translate: [0, 0, 1]}, {plane: {}, invert: true, translate: [0, 0, 0.5]}]
  - {translate: [300, 0, 0], box: {size: [4, 4, 2]}, clip: {x: [0, null], y: [null, 1]}}
  - {matrix: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, 320, 0, 1, 1], box: {size: [2, 4, 2]}}
  - {translate: [340, 0, 0], scale: 2, rotate: [90, 0, 90], children: [{use: pin, translate: [0, 1, 0]}]}
  - translate: [360, 0, 0]
    cells:
      - {id: 4, name: core, sphere: {radius: 1}, material: steel}
      - {id: 5, difference: [{sphere: {radius: 2}}, {sphere: {radius: 1}}], void: true}
      - {box: {size: [2, 2, 2]}, translate: [4, 0, 0], fill: {use: peg}}
  - translate: [380, 0, 0]
    lattice: {id: 7, pitch: [2, 3], count: [2, 2], outer: peg, tiles: [[pin, null], [peg, pin]]}
    clip: {x: [-4, 4], y: [-3, 3], z: [-2, 2]}
  - {translate: [400, 0, 0], lattice: {hex: y, pitch: [2, 4], rings: 2, layers: 3, tiles: pin}}
  - {translate: [420, 0, 0], use: guest}
  - {translate: [440, 0, 0], use: atom}
  - {translate: [460, 0, 0], use: rider, play: rise}
  - {translate: [480, 0, 0], use: rider, play: {clip: rise, speed: -2, offset: 1.5, start: -1}}
  - {translate: [500, 0, 0], use: rider, play: {clip: rise, speed: 5, loop: false}}
  - {translate: [520, 0, 0], use: rider, play: {clip: rise, fade: 2, from: {clip: hop, speed: 0.5, offset: 0.25, start: 0, loop: true}}}
  - {translate: [540, 0, 0], use: rider, play: swell}
  - {translate: [560, 0, 0], play: turn, children: [{name: arm, children: [{use: pin, translate: [0, 2, 0]}]}]}
  - {translate: [580, 0, 0], use: rider, pose: {seat: {translate: [0, 0, 3], rotate: [90, 0, 0], scale: [1, 2, 1]}}}
  - {translate: [600, 0, 0], use: pin, body: {density: 2, friction: 1.5, bounce: 0.625, velocity: [1, 2, 3], spin: [0, 0, 90]}}
  - {translate: [620, 0, 0], use: pin, body: {mass: 3}}
  - {translate: [640, 0, 0], use: pin, body: true}
