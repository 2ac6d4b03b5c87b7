// Keys, frames and the clock, run in Node against closed forms.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inflateRawSync } from 'node:zlib';

import { decodeBatch } from '../../client/web/batch.js';
import { timeOf } from '../../client/web/camera-link.js';
import { Clock } from '../../client/web/clock.js';
import { Held } from '../../client/web/held.js';
import { Playback } from '../../client/web/playback.js';
import { formatTime } from '../../client/web/player.js';
import { assertClose } from './support/checks.js';
import { packBatch, run, square, WELCOME } from './support/script.js';

const apply = (held, batch, seconds) => held.apply(decodeBatch(inflateRawSync(packBatch(batch))), seconds);

function hold(batch) {
    const held = new Held(WELCOME);
    apply(held, batch);
    return held;
}

function matrixAt({ frames }, id, seconds) {
    frames.pose(seconds);
    return [...frames.byId.get(id).matrix];
}

const slide = (ticks, xs) => ({ frame: 1, channel: 'translation', ticks, values: xs.map((x) => [x, 0, 0]) });
const xsAt = (held, times) => times.map((seconds) => matrixAt(held, 1, seconds)[0]);

test('keys interpolate, hold at both ends, and replace those from their first on', () => {
    const held = hold({ frames: [{ id: 1 }], keys: [slide([50, 100, 150, 200], [1, 2, 4, 8])] });
    assertClose(xsAt(held, [0, 1.5, 2.25, 9, 3.5]), [1, 1.5, 2.5, 8, 6], 1e-12);
    apply(held, { keys: [slide([150], [0])] });
    assertClose(xsAt(held, [3.5, 2.5, 1.5]), [0, 1, 1.5], 1e-12);
    assert.ok(held.frames.willMove);
    apply(held, { keys: [slide([500, 550], [0, 0])] }, 3.5);
    assertClose(xsAt(held, [0, 2.5, 3]), [2, 1, 0], 1e-12);
    assert.ok(!held.frames.willMove);
});

test('a matrix is parent * base * translation * rotation * scale, and turns the short way', () => {
    // The second key is a half turn about z less a little, negated.
    const rotations = [
        [0, 0, 0, 1],
        [0, 0, -1, -(2 ** -20)],
    ];
    const held = hold({
        frames: [{ id: 1 }, { id: 2, parent: 1, base: [0, 0, 7, 2, 0, 0, 0, 2, 0, 0, 0, 2] }],
        keys: [
            slide([0, 100], [0, 20]),
            { frame: 2, channel: 'translation', ticks: [0], values: [[0, 1, 0]] },
            { frame: 2, channel: 'rotation', ticks: [0, 100], values: rotations },
            { frame: 2, channel: 'scale', ticks: [0], values: [[3, 1, -1]] },
        ],
    });
    assertClose(matrixAt(held, 2, 1), [10, 2, 7, 0, 6, 0, -2, 0, 0, 0, 0, -2], 1e-4);
});

test('a batch that names a frame wrongly changes nothing, and a released id is free', () => {
    const held = hold({ frames: [{ id: 1 }], keys: [slide([0], [5])] });
    const place = [{ id: 0, mesh: 0, material: 0, map: Array(12).fill(1), frame: 3 }];
    assert.throws(() => apply(held, { frames: [{ id: 2 }, { id: 1 }] }), /frame 1 is already held/);
    assert.throws(() => apply(held, { frames: [{ id: 4, parent: 3 }] }), /frame 3 is not held/);
    assert.throws(() => apply(held, { keys: [{ ...slide([0], [1]), frame: 3 }] }), /frame 3 is not held/);
    assert.throws(() => apply(held, { meshes: [square(0)], place }), /frame 3 is not held/);
    assert.deepEqual([[...held.frames.byId.keys()], held.meshes.size], [[1], 0]);
    apply(held, { release: [1] });
    apply(held, { frames: [{ id: 1 }] });
    assert.deepEqual(xsAt(held, [0]), [0]);
});

test('the clock runs evenly through late updates, and settles on the true time', () => {
    const clock = new Clock();
    const delaysMs = [140, 20, 400, 20, 90, 260];
    let sent = 0;
    let before = null;
    for (let nowMs = 0; nowMs <= 10_000; nowMs += 10) {
        const delayMs = delaysMs[sent % delaysMs.length];
        if (nowMs === 500 * sent + delayMs) clock.follow(70 + sent++ / 2, nowMs, 20 + delayMs);
        if (!clock.isRunning) continue;
        const seconds = clock.read(nowMs);
        if (before !== null) assertClose(seconds - before, 0.01, 0.00051);
        before = seconds;
    }
    assertClose(before, 80, 1e-6);
    clock.follow(3, 10_000, 0);
    assertClose(clock.read(10_500), 3.5, 1e-9);
});

test('updates that were already on their way do not undo a pause', () => {
    const playback = new Playback();
    playback.hear({ camera: 1, time: 5, paused: false }, 0, 0);
    playback.ask('paused');
    playback.hear({ camera: 1, time: 5.1, paused: false }, 100, 0);
    assert.deepEqual(playback.takeMessage(2), { type: 'clock', time: 5, paused: true });
    playback.hear({ camera: 1, time: 5.2, paused: false }, 200, 0);
    assert.equal(playback.clock.read(900), 5);
    assert.equal(playback.takeMessage(3), null);
});

test('times are shown to a hundredth, and a link with a bad one has none', () => {
    assert.deepEqual([0, 59.999, 65.25, 7265.25].map(formatTime), [
        '0:00.00',
        '1:00.00',
        '1:05.25',
        '2:01:05.25',
    ]);
    assert.deepEqual(['#time=0', '#eye=1,2,3&time=1e+2'].map(timeOf), [0, 100]);
    for (const hash of ['', '#time=', '#time=-1', '#time=soon', '#time=2e9'])
        assert.equal(timeOf(hash), null);
});

test("a mesh's own materials must be the world's", () => {
    const painted = (material) => ({ meshes: [{ ...square(0), materials: run(Array(4).fill(material)) }] });
    const count = WELCOME.materials.length;
    assert.deepEqual(hold(painted(count - 1)).meshes.get(0).materials, [count - 1]);
    assert.throws(() => hold(painted(count)), /mesh 0 has a material that the world lacks/);
});
