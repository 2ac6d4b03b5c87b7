avatars: {use: arm, walk: wave, eye_height: 2}
parts:
  arm: {name: arm, children: [{name: hand, sphere: {radius: 1}}]}
clips:
  wave:
    duration: 2
    frames:
      arm:
        translate: {times: [0, 0.5], values: [[0, 0, 0], [1, 2, 3]], interpolation: step}
        rotate: {times: [0, 1], values: [[30, 0, 0], [0.183, 0.365, 0.548, 0.73]]}
      arm/hand:
        scale: {times: [0, 1], values: [1, [1, 2, 1]], interpolation: cubic, tangents: [[0, 1], [2, 3]]}
nodes:
  - {use: arm, play: wave, pose: {hand: {translate: [1, 2, 3], scale: 2}}}
  - {use: arm, play: {clip: wave, speed: -2, offset: 0.25, start: 0.5, loop: false, fade: 0.5, from: wave}}
