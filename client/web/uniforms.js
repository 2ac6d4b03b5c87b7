/** The shaders' uniforms: those that follow from a camera, and those that follow from a world. */

import { axesOf } from './camera.js';
import { add, cross, dot, length, scale, subtract, unit } from './vector.js';

/** @import { Camera } from './camera.js' */
/** @import { Welcome } from './messages.js' */
/** @import { Vector } from './vector.js' */

/** As a share of the distance to `look`. Reversed depth loses nothing by a near plane this close. */
const NEAR = 2 ** -24;

/**
 * @param {Camera} camera
 * @param {number} aspect width over height
 * @param {[number, number]} offset Of the screen's centre from the line of sight, in half screens right and up.
 */
export function viewUniforms(camera, aspect, [x, y] = [0, 0]) {
    const { forward, right, up, distance, slope } = axesOf(camera);
    const eyeHigh = /** @type {Vector} */ (camera.eye.map(Math.fround));
    const columns = [0, 1, 2].flatMap((i) => [
        right[i] / (slope * aspect) - x * forward[i],
        up[i] / slope - y * forward[i],
        0,
        forward[i],
    ]);
    const centre = add(add(forward, right, x * slope * aspect), up, y * slope);
    return {
        eye_high: eyeHigh,
        eye_low: subtract(camera.eye, eyeHigh),
        view_scale: 1 / distance,
        near: NEAR,
        clip_from_view: [...columns, 0, 0, NEAR, 0],
        ray_from_screen: [...scale(right, slope * aspect), ...scale(up, slope), ...centre],
    };
}

/**
 * The sun stands over the left shoulder of the world's own camera, so the first view is well lit.
 * @param {Welcome} world
 */
function sunOf(world) {
    const up = unit(world.up);
    const camera = axesOf(world.camera);
    const level = add(camera.right, up, -dot(camera.right, up));
    const right = length(level) > 0.1 ? unit(level) : camera.up;
    return unit(add(add(scale(up, 0.72), right, -0.62), cross(right, up), 0.3));
}

/** @param {Welcome} world */
export function lightUniforms(world) {
    const background = scale(world.background, 1 / 255);
    // The sky lends only some of its hue, so that things keep their colours under a black or a vivid one.
    const brightest = Math.max(...background, 0.25);
    const hue = /** @type {Vector} */ (
        background.map((value) => (value - Math.max(...background)) / brightest)
    );
    return {
        up: unit(world.up),
        sun: sunOf(world),
        background,
        sky_light: add([0.32, 0.32, 0.32], hue, 0.11),
        ground_light: add([0.13, 0.115, 0.1], hue, 0.02),
    };
}
