/** The camera as a URL's hash: `#eye=X,Y,Z&look=X,Y,Z&up=X,Y,Z&fov=DEGREES`. */

import { isUsable } from './camera.js';

/** @import { Camera } from './camera.js' */

/** Every number reads back exactly. @param {Camera} camera */
export function hashOf({ eye, look, up, fov }) {
    return `#eye=${eye}&look=${look}&up=${up}&fov=${fov}`;
}

/**
 * @param {string} hash
 * @param {Camera} home Gives what the hash leaves out.
 * @returns {Camera | null} Null if the hash holds no usable camera.
 */
export function cameraOf(hash, home) {
    // The plus sign of an exponent would otherwise read as a space.
    const keys = new URLSearchParams(hash.slice(1).replaceAll('+', '%2B'));
    if (!keys.has('eye')) return null;
    /** @param {keyof Camera} key */
    const read = (key) => (keys.get(key) ?? `${home[key]}`).split(',').map((text) => Number(text || NaN));
    const [eye, look, up] = [read('eye'), read('look'), read('up')];
    if ([eye, look, up].some((vector) => vector.length !== 3)) return null;
    const camera = /** @type {Camera} */ ({ eye, look, up, fov: read('fov')[0] });
    return isUsable(camera) ? camera : null;
}
