// The page's codec, run in Node against the reference MessagePack library and the protocol's vectors.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as reference from '@msgpack/msgpack';

import { identity } from '../../client/web/affine.js';
import { MAP_SIZE, ROLE_SHIFT, VERTEX } from '../../client/web/batch.js';
import { readMessage } from '../../client/web/messages.js';
import { decode, encode } from '../../client/web/msgpack.js';
import { decodeRun } from '../../client/web/run.js';
import { unit } from '../../client/web/vector.js';
import { assertClose } from './support/checks.js';

const vectors = JSON.parse(readFileSync(new URL('../../proto/vectors.json', import.meta.url), 'utf8'));
const bytesOf = (hex) => new Uint8Array(Buffer.from(hex, 'hex'));
const from = (side, cases) => cases.filter((vector) => vector.from === side);

// Each size at which a header changes, and its neighbour.
const SIZES = [0, 15, 16, 31, 32, 255, 256, 65535, 65536];
const VALUES = [
    ...[
        null,
        true,
        false,
        0.1,
        -2.5,
        1e300,
        Infinity,
        Number.MAX_SAFE_INTEGER,
        Number.MIN_SAFE_INTEGER,
        'Château 城 🏰',
    ],
    ...[0, 5, 7, 8, 15, 16, 31, 32, 52].flatMap((bits) => [
        2 ** bits - 1,
        2 ** bits,
        -(2 ** bits),
        -(2 ** bits) - 1,
    ]),
    ...SIZES.map((size) => 'x'.repeat(size)),
    ...SIZES.map((size) => Array(size).fill(-7)),
    ...SIZES.map((size) => Object.fromEntries(Array.from({ length: size }, (_, i) => [`k${i}`, i]))),
    { nested: [{ deep: [[], {}] }] },
];

test('MessagePack agrees with the reference in both directions', () => {
    for (const value of VALUES) {
        assert.deepEqual(decode(reference.encode(value)), value);
        assert.deepEqual(reference.decode(encode(value)), value);
    }
});

test('MessagePack reads bins and 32-bit floats, and steps over extensions', () => {
    for (const size of [1, 2, 4, 8, ...SIZES]) {
        const bin = new Uint8Array(size).fill(200);
        const bytes = reference.encode([new reference.ExtData(7, bin), bin, 1.5], { forceFloat32: true });
        assert.deepEqual(decode(bytes), [null, bin, 1.5]);
    }
});

test('a bin that starts at an odd place is its own bytes and no more', () => {
    const bin = decode(bytesOf('c4040000803f'));
    assert.equal(bin.length, 4);
    assert.equal(new DataView(bin.buffer, bin.byteOffset).getFloat32(0, true), 1);
});

test('the page reads the recorded server of version 1', async () => {
    const lines = readFileSync(new URL('../compatibility/1/conversation.txt', import.meta.url), 'utf8').split('\n');
    const heard = {};
    for (const [, type, hex] of lines.map((line) => line.split(' ')).filter(([direction]) => direction === '<')) {
        const message = await readMessage(bytesOf(hex));
        assert.equal(message.type, type);
        heard[type] ??= message;
    }
    assert.deepEqual(heard.welcome.materials[1].color, [255, 0, 0]);
    assert.ok(heard.update.batch.meshes.length > 0);
    assertClose(heard.picked.point, [0.3, 0, 1.5], 1e-6);
    assertClose(heard.walker.eye, [0, -5, 1.705], 0.006);
});

test('MessagePack refuses every truncation', () => {
    const bytes = reference.encode({ text: 'abc', bin: new Uint8Array(3), list: [1.5, 70000, -200, null] });
    for (let size = 0; size < bytes.length; size++)
        assert.throws(() => decode(bytes.subarray(0, size)), /cut short/);
});

test('runs are exact across their whole range', () => {
    assert.deepEqual([...decodeRun(bytesOf('06018c03'))], [3, 2, 200]);
    // 2^52 - 1 is stored as 2^53 - 2, and the fall from it to its negative as 2^54 - 5.
    assert.deepEqual([...decodeRun(bytesOf('feffffffffffff0ffbffffffffffff1f'))], [2 ** 52 - 1, 1 - 2 ** 52]);
});

/** The protocol's rule, which the page leaves to its vertex shader. */
function unfold(x, y) {
    const z = 1 - Math.abs(x) - Math.abs(y);
    const sign = (value) => (value < 0 ? -1 : 1);
    return unit(z < 0 ? [(1 - Math.abs(y)) * sign(x), (1 - Math.abs(x)) * sign(y), z] : [x, y, z]);
}

function checkMesh(mesh, expected) {
    const floats = new Float32Array(mesh.vertices.buffer);
    const shorts = new Int16Array(mesh.vertices.buffer);
    const starts = Array.from({ length: mesh.vertexCount }, (_, i) => i * VERTEX.words);
    const normalAt = (word) => unfold(shorts[2 * word] / 32767, shorts[2 * word + 1] / 32767);
    assert.equal(mesh.id, expected.id);
    assert.deepEqual([...mesh.indices], expected.indices);
    assertClose(
        starts.flatMap((at) => mesh.anchor.map((base, axis) => base + floats[at + axis])),
        expected.positions,
        1e-5,
    );
    // The GPU's 16-bit normals are the limit here.
    assertClose(
        starts.flatMap((at) => normalAt(at + VERTEX.normal)),
        expected.normals,
        1e-4,
    );
    assert.deepEqual(
        starts.map((at) => (mesh.vertices[at + VERTEX.material] % 2 ** ROLE_SHIFT) - 1),
        expected.materials ?? starts.map(() => -1),
    );
    for (const at of starts)
        assert.equal(mesh.vertices[at + VERTEX.material] >>> ROLE_SHIFT > 0, expected.uncut ?? false);
}

function checkMotion({ frames, keys, release, place }, expected) {
    assert.deepEqual(
        frames.map((frame) => ({ ...frame, base: [...(frame.base ?? identity())] })),
        expected.frames ?? [],
    );
    assert.deepEqual(
        keys.map((curve) => ({ ...curve, ticks: [...curve.ticks], values: [...curve.values] })),
        expected.keys ?? [],
    );
    assert.deepEqual([...release], expected.release ?? []);
    assert.deepEqual(
        place.flatMap((group) => [...group.ids].map((_, i) => group.frames?.[i] ?? 0)),
        expected.placements.map(({ frame }) => frame ?? 0),
    );
}

function checkBatch(batch, expected) {
    checkMotion(batch, expected);
    assert.deepEqual([[...batch.drop], [...batch.forget]], [expected.drop, expected.forget]);
    assert.equal(batch.meshes.length, expected.meshes.length);
    batch.meshes.forEach((mesh, i) => checkMesh(mesh, expected.meshes[i]));
    assert.deepEqual(
        batch.place.flatMap(({ ids, mesh, materials }) => [...ids].map((id, i) => [id, mesh, materials[i]])),
        expected.placements.map(({ id, mesh, material }) => [id, mesh, material]),
    );
    const maps = batch.place.flatMap((group) => [...group.maps]);
    assert.equal(maps.length, MAP_SIZE * expected.placements.length);
    assertClose(
        maps,
        expected.placements.flatMap(({ map }) => map),
        1e-12,
    );
}

for (const vector of from('server', vectors.messages)) {
    test(`reads the vector: ${vector.name}`, async () => {
        const message = await readMessage(bytesOf(vector.hex));
        if (message?.cut) message.cut = { [message.cut.kind]: message.cut.numbers };
        if (message?.type !== 'update') return assert.deepEqual(message, vector.message);
        const { batch, ...rest } = message;
        assert.deepEqual(rest, vector.message);
        return vector.batch ? checkBatch(batch, vector.batch) : assert.equal(batch, null);
    });
}

for (const vector of from('server', vectors.malformed)) {
    test(`refuses the vector: ${vector.name}`, () => assert.rejects(readMessage(bytesOf(vector.hex))));
}

test("the client's vectors survive the page's encoder", () => {
    for (const { message } of from('client', vectors.messages))
        assert.deepEqual(reference.decode(encode(message)), message);
});
