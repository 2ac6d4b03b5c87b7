conicast: 1
up: [0, 0, 1]
camera: {eye: [0, -10, 0], look: [0, 0, 0], fov: 45}
nodes:
  - {sphere: {radius: 2}, translate: [1, 0, 0.5]}
