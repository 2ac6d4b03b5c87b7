# The world of the state folder and of the conversation.
conicast: 1
name: Room
camera: {eye: [0, -9, 6], look: [0, 0, 0], fov: 60}
materials:
  floor: {color: "#808080"}
  red: {color: "#ff0000", metal: 0.5, id: 7}
  blue: {color: "#0000ff"}
  green: {color: "#00ff00"}
clips:
  roll: {frames: {marble: {translate: {times: [0, 4], values: [[-3, 0, 0.5], [-3, 4, 0.5]]}}}}
  lift: {frames: {crate: {translate: {times: [0, 1], values: [[4, 0, 0.5], [4, 0, 8.5]]}}}}
nodes:
  - {name: floor, plane: {}, material: floor}
  - {name: ball, sphere: {radius: 1}, translate: [0, 0, 1], material: red}
  - {name: store, children: [{name: crate, box: {size: [1, 1, 1]}, translate: [4, 0, 0.5], material: blue}]}
  - {name: track, play: roll, children: [{name: marble, sphere: {radius: 0.5}, material: green}]}
