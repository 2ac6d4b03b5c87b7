/** Turns the server's bytes into checked messages. See proto/PROTOCOL.md. */

import { decodeBatch } from './batch.js';
import { isUsable } from './camera.js';
import { Fields } from './fields.js';
import { decode } from './msgpack.js';

/** @import { Batch } from './batch.js' */
/** @import { Camera } from './camera.js' */
/** @import { Vector } from './vector.js' */

/**
 * @typedef {{ name: string, color: Vector, metal: number, gloss: number, glow: number }} Material
 * @typedef {object} Welcome
 * @property {'welcome'} type
 * @property {number} version
 * @property {string} name
 * @property {Vector} up
 * @property {Camera} camera
 * @property {[Vector, Vector] | null} bounds
 * @property {number} [duration] Only if something moves.
 * @property {Vector} background
 * @property {Material[]} materials
 * @typedef {object} Update
 * @property {'update'} type
 * @property {number} number
 * @property {number} camera
 * @property {boolean} finished
 * @property {number} [time] Only if something moves, as is the next.
 * @property {boolean} [paused]
 * @property {Batch | null} batch
 * @typedef {{ type: 'notice', text: string }} Notice
 * @typedef {{ name: string, at: Vector }} Visitor
 * @typedef {{ type: 'visitors', visitors: Visitor[] }} Visitors
 * @typedef {{ type: 'pong', time: number }} Pong
 * @typedef {{ type: 'error', reason: string, retry: boolean }} Refusal
 */

export const VERSION = 1;
const MAX_BATCH_BYTES = 256 * 2 ** 20;

/** @param {Uint8Array} packed raw DEFLATE */
async function inflate(packed) {
    const { readable, writable } = new DecompressionStream('deflate-raw');
    const writer = writable.getWriter();
    // Whatever fails here fails the reads below too.
    Promise.allSettled([writer.write(/** @type {BufferSource} */ (packed)), writer.close()]);

    const reader = readable.getReader();
    const chunks = [];
    let size = 0;
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
        chunks.push({ bytes: read.value, at: size });
        size += read.value.length;
        if (size > MAX_BATCH_BYTES) throw new Error('a batch is larger than 256 MiB');
    }
    const whole = new Uint8Array(size);
    for (const { bytes, at } of chunks) whole.set(bytes, at);
    return whole;
}

/** @param {Fields} fields @param {string} key */
function readSeconds(fields, key) {
    if (fields.number(key) < 0) throw new Error(`"${key}" must not be negative`);
    return fields.number(key);
}

/** @param {Fields} fields @returns {Welcome} */
function readWelcome(fields) {
    const version = fields.integer('version', 0);
    if (version !== VERSION)
        throw new Error(`it speaks version ${version}, and this page version ${VERSION}`);
    const start = fields.map('camera');
    const camera = {
        eye: start.vector('eye'),
        look: start.vector('look'),
        up: start.vector('up'),
        fov: start.number('fov'),
    };
    if (!isUsable(camera)) throw new Error('"camera" gives no view');
    return {
        type: 'welcome',
        version,
        name: fields.text('name'),
        up: fields.vector('up'),
        camera,
        bounds: fields.has('bounds') ? fields.box('bounds') : null,
        ...(fields.has('duration') && { duration: readSeconds(fields, 'duration') }),
        background: fields.color('background'),
        materials: fields.maps('materials').map((material) => ({
            name: material.text('name'),
            color: material.color('color'),
            metal: material.number('metal'),
            gloss: material.number('gloss'),
            glow: material.number('glow'),
        })),
    };
}

/**
 * Null for a type that this page does not know. Rejects a malformed message.
 * @param {Uint8Array} bytes
 * @returns {Promise<Welcome | Update | Notice | Visitors | Pong | Refusal | null>}
 */
export async function readMessage(bytes) {
    const fields = new Fields(decode(bytes));
    switch (fields.text('type')) {
        case 'welcome':
            return readWelcome(fields);
        case 'update':
            return {
                type: 'update',
                number: fields.integer('number', 1, Number.MAX_SAFE_INTEGER),
                camera: fields.integer('camera', 0),
                finished: fields.flag('finished'),
                ...(fields.has('time') && {
                    time: readSeconds(fields, 'time'),
                    paused: fields.flag('paused'),
                }),
                batch: fields.has('batch') ? decodeBatch(await inflate(fields.bytes('batch'))) : null,
            };
        case 'notice':
            return { type: 'notice', text: fields.text('text') };
        case 'visitors':
            return {
                type: 'visitors',
                visitors: fields.maps('visitors').map((one) => ({ name: one.text('name'), at: one.vector('at') })),
            };
        case 'pong':
            return { type: 'pong', time: fields.number('time') };
        case 'error':
            return { type: 'error', reason: fields.text('reason'), retry: fields.flag('retry') };
        default:
            return null;
    }
}
