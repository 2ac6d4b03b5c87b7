// What the page draws of scripted frames, and when.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { countDrawCalls, picture, until } from './support/browser.js';
import { countDifferences, countPixels, isLit } from './support/checks.js';
import { openScripted, square, WELCOME } from './support/script.js';
import { HOME } from './support/server.js';

const MOVING = { ...WELCOME, duration: 2 };
const PAUSED = { time: 1, paused: true };

/** The map that stands the unit square upright, facing the camera, with a corner at `corner`. */
const upright = (corner) => [corner, [1, 0, 0], [0, 0, 1], [0, -1, 0]];
const tile = (frame, corner = [0, 0, 0]) => ({ id: 700, mesh: 0, material: 1, map: upright(corner), frame });
const ramp = (frame, channel, from, to) => ({ frame, channel, ticks: [0, 100], values: [from, to] });

async function assertSame(page, framed, still) {
    await page.show(framed, PAUSED);
    const shown = await picture(page);
    await page.show({ place: [still] }, PAUSED);
    assert.ok(countPixels(shown, isLit) > 3000);
    assert.ok(countDifferences(shown, await picture(page), 8) < 20);
}

test('a placement in a frame looks like one placed there', async (t) => {
    const far = 1e7 + 0.3;
    const camera = { ...HOME, eye: [far, far - 5, far], look: [far, far, far] };
    const page = await openScripted(t, { welcome: { ...MOVING, camera } });
    const base = [far, far, far, 1, 0, 0, 0, 1, 0, 0, 0, 1];
    await page.show({ meshes: [square(0)] }, PAUSED);

    await t.test('when the frame is far from the origin, and mirrors', () => {
        const keys = [ramp(300, 'scale', [-1, 1, 1], [-1, 1, 1])];
        const framed = { frames: [{ id: 300, base }], keys, place: [tile(300)] };
        return assertSame(page, framed, tile(0, [far - 1, far, far]));
    });

    await t.test("when it is far from the frame's origin, and the frame turns", () => {
        // At 1 s this is a quarter turn about y, which takes (x, y, z) to (z, y, -x).
        const keys = [ramp(1, 'rotation', [0, 0, 0, 1], [0, 1, 0, 0])];
        const framed = { frames: [{ id: 1 }], keys, place: [tile(1, [-far, far, far])] };
        return assertSame(page, framed, tile(0, [far, far, far - 1]));
    });

    await t.test('unless a frame above it is flat', async () => {
        const frames = [
            { id: 2, base },
            { id: 3, parent: 2 },
        ];
        await page.show(
            { frames, keys: [ramp(2, 'scale', [1, 1, 1], [1, -1, 1])], place: [tile(3)] },
            PAUSED,
        );
        assert.equal(countPixels(await picture(page), isLit), 0);
        await page.show({}, { time: 1.5, paused: true });
        assert.ok(countPixels(await picture(page), isLit) > 3000);
    });
});

test('the page draws only while something held moves', async (t) => {
    const page = await openScripted(t, { welcome: MOVING, prepare: countDrawCalls });
    const drawn = () => page.evaluate(() => window.frameCalls.length);
    const drawnInTenFrames = () =>
        page.evaluate(async () => {
            await new Promise(requestAnimationFrame);
            const before = window.frameCalls.length;
            for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
            return window.frameCalls.length - before;
        });
    const slide = (tick, x) => [{ ...ramp(1, 'translation', [0, 0, 0], [x, 0, 0]), ticks: [0, tick] }];

    await page.show(
        { meshes: [square(0)], frames: [{ id: 1 }], keys: slide(1e6, 1), place: [tile(1)] },
        { time: 0 },
    );
    assert.equal(await drawnInTenFrames(), 10);
    await page.show({}, PAUSED);
    assert.equal(await drawnInTenFrames(), 0);

    await page.show({ keys: slide(50, 1) }, { time: 5 });
    await drawnInTenFrames();
    const [count, time] = [await drawn(), await page.textContent('#time')];
    await page.show(
        { keys: [{ frame: 1, channel: 'translation', ticks: [1e6], values: [[1, 0, 0]] }] },
        { time: 6 },
    );
    await until(async () => (await page.textContent('#time')) !== time);
    await drawnInTenFrames();
    assert.equal(await drawn(), count);
});
