/** The shaders' uniforms: those that follow from a camera, and those that follow from a world. */

import { axesOf } from './camera.js';
import { cutUniforms } from './cut.js';
import { rangesOf } from './orthographic.js';
import { add, cross, dot, length, scale, subtract, unit } from './vector.js';

/** @import { Camera } from './camera.js' */
/** @import { Cut } from './cut.js' */
/** @import { Bounds } from './orthographic.js' */
/** @import { Welcome } from './messages.js' */
/** @import { Vector } from './vector.js' */

/** As a share of the distance to `look`. Reversed depth loses nothing by a near plane this close. */
const NEAR = 2 ** -24;

/** Lighting needs no more distant an eye than this, and its arithmetic would underflow with one. */
const LIGHTING_RANGE = 1000;

/** Of view space. @param {Camera} camera */
export const originOf = (camera) => (camera.isOrthographic ? camera.look : camera.eye);

/**
 * Clip z and w, as their values at the origin and their rates along the line of sight.
 *
 * An orthographic view has just the projection of the pinhole that the server is told of, so view
 * meshes line up. But floats counted from so far would lose thin walls. So its origin is `look`, and
 * its depth runs evenly through the world.
 * @param {Camera} camera
 * @param {Bounds} bounds
 */
function depthTerms(camera, bounds) {
    if (!camera.isOrthographic) return { z: NEAR, zRate: 0, w: 0, wRate: 1, eyeRange: 0 };
    const { distance } = axesOf(camera);
    const { toEye, toEnd } = rangesOf(camera, bounds);
    const z = (1 - toEnd / toEye) / 2;
    return { z, zRate: (-z * distance) / toEnd, w: 1, wRate: distance / toEye, eyeRange: LIGHTING_RANGE };
}

/**
 * @param {Camera} camera
 * @param {number} aspect width over height
 * @param {[number, number]} offset Of the screen's centre from the line of sight, in half screens right and up.
 * @param {Bounds} bounds The world's.
 */
export function viewUniforms(camera, aspect, [x, y] = [0, 0], bounds = null) {
    const { forward, right, up, distance, slope } = axesOf(camera);
    const { z, zRate, w, wRate, eyeRange } = depthTerms(camera, bounds);
    const eyeHigh = /** @type {Vector} */ (originOf(camera).map(Math.fround));
    const columns = [0, 1, 2].flatMap((i) => [
        right[i] / (slope * aspect) - x * forward[i],
        up[i] / slope - y * forward[i],
        zRate * forward[i],
        wRate * forward[i],
    ]);
    const centre = add(add(forward, right, x * slope * aspect), up, y * slope);
    return {
        eye_high: eyeHigh,
        eye_low: subtract(originOf(camera), eyeHigh),
        view_scale: 1 / distance,
        near: z,
        depth_slope: scale(forward, zRate),
        distant_eye: scale(forward, -eyeRange),
        clip_from_view: [...columns, 0, 0, z, w],
        ray_from_screen: [...scale(right, slope * aspect), ...scale(up, slope), ...centre],
    };
}

/**
 * @param {Cut | null} cut
 * @param {Camera} camera
 * @param {number} pixelSize A pixel's height at depth 1.
 */
export function clipUniforms(cut, camera, pixelSize) {
    return (
        cut && { ...cutUniforms(cut, originOf(camera), 1 / axesOf(camera).distance), pixel_size: pixelSize }
    );
}

/**
 * @param {Camera} camera
 * @param {Bounds} bounds The world's.
 * @param {number} height The picture's, in pixels.
 */
export function occlusionUniforms(camera, bounds, height) {
    const { zRate, wRate } = depthTerms(camera, bounds);
    const pixelSize = (2 * axesOf(camera).slope) / height;
    return { pixel_depth_rate: pixelSize * wRate, pixel_depth_base: -pixelSize * zRate };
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
