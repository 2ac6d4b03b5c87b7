/** What a link carries: `#token=TEXT&eye=X,Y,Z&look=X,Y,Z&up=X,Y,Z&fov=DEGREES`. */

import { isUsable } from './camera.js';

/** @import { Camera } from './camera.js' */

/** A plus sign, as in an exponent or a token, is not a space. @param {string} part a hash or a query */
const keysOf = (part) => new URLSearchParams(part.slice(1).replaceAll('+', '%2B'));

/** Empty if there is none. @param {{ hash: string, search?: string }} address */
export function tokenOf({ hash, search = '' }) {
    return keysOf(hash).get('token') || keysOf(search).get('token') || '';
}

/** Every number reads back exactly. @param {Camera} camera @param {string} token may be empty */
export function hashOf({ eye, look, up, fov }, token) {
    const start = token ? `token=${encodeURIComponent(token)}&` : '';
    return `#${start}eye=${eye}&look=${look}&up=${up}&fov=${fov}`;
}

/**
 * @param {string} hash
 * @param {Camera} home Gives what the hash leaves out.
 * @returns {Camera | null} Null if the hash holds no usable camera.
 */
export function cameraOf(hash, home) {
    const keys = keysOf(hash);
    if (!keys.has('eye')) return null;
    /** @param {keyof Camera} key */
    const read = (key) => (keys.get(key) ?? `${home[key]}`).split(',').map((text) => Number(text || NaN));
    const [eye, look, up] = [read('eye'), read('look'), read('up')];
    if ([eye, look, up].some((vector) => vector.length !== 3)) return null;
    const camera = /** @type {Camera} */ ({ eye, look, up, fov: read('fov')[0] });
    return isUsable(camera) ? camera : null;
}
