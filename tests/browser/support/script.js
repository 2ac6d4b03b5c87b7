// Stands in for the stream, for what a real server cannot be made to say. The page still comes from the real one.
import { deflateRawSync } from 'node:zlib';
import { decode, encode } from '@msgpack/msgpack';

import { finish, lastSent, newPage, until } from './browser.js';
import { BALL, HOME, serve, writeWorld } from './server.js';

const matte = (color) => ({ name: '', color, metal: 0, gloss: 0, glow: 0 });

export const WELCOME = {
    type: 'welcome',
    version: 1,
    name: 'Scripted',
    up: [0, 0, 1],
    camera: HOME,
    bounds: null,
    background: [0, 0, 0],
    materials: [matte([224, 32, 32]), matte([32, 224, 32]), matte([32, 32, 224])],
};

export function run(values) {
    const bytes = [];
    values.forEach((value, i) => {
        const difference = value - (values[i - 1] ?? 0);
        let rest = difference < 0 ? -2 * difference - 1 : 2 * difference;
        for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
        bytes.push(rest);
    });
    return Uint8Array.from(bytes);
}

/** The square from (0, 0) to (1, 1) in `cuts` by `cuts` cells. `normal` is its vertices' octahedral pair, in thousandths. */
export function square(id, cuts = 1, normal = [0, 0]) {
    const side = cuts + 1;
    const points = Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side), 0]);
    const cell = ([x, y], i) =>
        x < cuts && y < cuts ? [i, i + 1, i + side, i + 1, i + side + 1, i + side] : [];
    return {
        id,
        vertices: points.length,
        triangles: 2 * cuts * cuts,
        origin: [0, 0, 0],
        step: [1 / cuts, 1 / cuts, 1],
        positions: run([0, 1, 2].flatMap((axis) => points.map((point) => point[axis]))),
        normal_max: 1000,
        normals: run(normal.flatMap((value) => points.map(() => value))),
        indices: run(points.flatMap(cell)),
    };
}

const exact = (map) => new Uint8Array(Float64Array.from(map.flat()).buffer);

function packPlacement({ id, mesh, material, map, frame }) {
    const group = { mesh, count: 1, ids: run([id]), materials: run([material]), form: 'exact' };
    return { ...group, numbers: exact(map), frames: frame ? run([frame]) : null };
}

function packKeys({ frame, channel, ticks, values }) {
    const step = 2 ** -20;
    const columns = values[0].flatMap((_, i) => values.map((value) => Math.round(value[i] / step)));
    const group = { channel, count: 1, frames: run([frame]), lengths: run([ticks.length]) };
    return { ...group, ticks: run(ticks), step, values: run(columns) };
}

/**
 * Each placement is `{id, mesh, material, map, frame}`, with a map of T, X, Y and Z. Each frame is
 * `{id, parent, base}`, and each of `keys` is `{frame, channel, ticks, values}`.
 */
export function packBatch({ meshes = [], frames = [], keys = [], place = [], ...ids }) {
    const batch = {
        meshes,
        frames: frames.map((frame) => ({ ...frame, base: frame.base && exact(frame.base) })),
        keys: keys.map(packKeys),
        place: place.map(packPlacement),
    };
    for (const key of ['drop', 'forget', 'release']) batch[key] = run(ids[key] ?? []);
    return deflateRawSync(encode(batch));
}

/** Opens the page and welcomes it. `page.say(message)` sends it anything, and `page.show(batch, clock)` a finished update. */
export async function openScripted(t, { welcome = WELCOME, prepare, options } = {}) {
    const server = await serve(t, writeWorld(t, [BALL]));
    const page = await newPage(t, options);
    let number = 0;
    await page.routeWebSocket(/stream$/, (socket) => {
        page.say = (message) => socket.send(Buffer.from(encode(message)));
        socket.onMessage((bytes) => {
            page.sent.push(decode(bytes));
            if (page.sent.at(-1).type === 'hello') page.say(welcome);
        });
    });
    page.show = async (batch, clock = {}) => {
        const camera = lastSent(page, 'camera').id;
        const update = { type: 'update', number: ++number, camera, finished: true };
        page.say({ ...update, ...clock, batch: packBatch(batch) });
        await until(() => lastSent(page, 'ack')?.update === number);
        await finish(page);
    };
    if (prepare) await page.addInitScript(prepare);
    await page.goto(server.url);
    await until(() => lastSent(page, 'camera'));
    return page;
}
