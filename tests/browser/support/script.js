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

function run(values) {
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

/** Each placement is `{id, mesh, material, map}`, with a map of T, X, Y and Z. */
export function packBatch({ drop = [], meshes = [], place = [], forget = [] }) {
    const group = ({ id, mesh, material, map }) => {
        const numbers = new Uint8Array(Float64Array.from(map.flat()).buffer);
        return { mesh, count: 1, ids: run([id]), materials: run([material]), form: 'exact', numbers };
    };
    return deflateRawSync(encode({ drop: run(drop), meshes, place: place.map(group), forget: run(forget) }));
}

/** Opens the page and welcomes it. `page.say(message)` sends it anything, and `page.show(batch)` a finished update. */
export async function openScripted(t, { welcome = WELCOME, prepare } = {}) {
    const server = await serve(t, writeWorld(t, [BALL]));
    const page = await newPage(t);
    let number = 0;
    await page.routeWebSocket(/stream$/, (socket) => {
        page.say = (message) => socket.send(Buffer.from(encode(message)));
        socket.onMessage((bytes) => {
            page.sent.push(decode(bytes));
            if (page.sent.at(-1).type === 'hello') page.say(welcome);
        });
    });
    page.show = async (batch) => {
        const camera = lastSent(page, 'camera').id;
        page.say({ type: 'update', number: ++number, camera, finished: true, batch: packBatch(batch) });
        await until(() => lastSent(page, 'ack')?.update === number);
        await finish(page);
    };
    if (prepare) await page.addInitScript(prepare);
    await page.goto(server.url);
    await until(() => lastSent(page, 'camera'));
    return page;
}
