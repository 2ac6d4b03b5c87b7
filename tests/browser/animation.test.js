// Worlds that move, from the real server.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { PNG } from 'pngjs';

import {
    countDrawCalls,
    figure,
    finish,
    lastSent,
    openWorld,
    picture,
    reachState,
    SIZE,
    until,
} from './support/browser.js';
import { assertClose, colorAt, countPixels, hueOf, isLit } from './support/checks.js';
import { EMULATOR } from './support/emulator.js';
import { HOME, PROGRAM, serve, writeWorld } from './support/server.js';

const track = (times, values) => ({ times, values });
const swing = (degrees) => ({
    rotate: track(
        [0, 1, 2],
        [-degrees, degrees, -degrees].map((y) => [0, y, 0]),
    ),
});

/** A ball goes from x = -1 to 1 and back in 8 seconds. */
const ballX = (seconds) => 1 - Math.abs((seconds % 8) - 4) / 2;
function writeShuttle(t) {
    const translate = track(
        [0, 4, 8],
        [-1, 1, -1].map((x) => [x, 0, 0]),
    );
    const ball = { name: 'ball', sphere: { radius: 0.3 }, material: 'red', play: 'shuttle' };
    return writeWorld(t, [ball], HOME, { shuttle: { frames: { ball: { translate } } } });
}

/** The pixel column of its outline's centre: half way between the two tangents from the eye. */
function ballColumn(seconds) {
    const x = ballX(seconds);
    const [middle, half] = [Math.atan2(x, 5), Math.asin(0.3 / Math.hypot(x, 5))];
    const focal = SIZE.height / 2 / Math.tan((HOME.fov * Math.PI) / 360);
    return SIZE.width / 2 + (focal * (Math.tan(middle - half) + Math.tan(middle + half))) / 2;
}

const secondsOf = (text) => text.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);
const shownSeconds = async (page) => secondsOf(await page.textContent('#time'));

/** The mean column of the lit pixels in the next picture that is drawn, and the time beside it. */
function catchNextPicture() {
    const gl = WebGL2RenderingContext.prototype;
    const { drawArrays } = gl;
    const measure = (canvas) => {
        const { width, height } = canvas;
        const copy = new OffscreenCanvas(width, height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, width, height);
        const lit = [...Array(width * height).keys()].filter((i) => data[4 * i] > 8);
        const column = lit.reduce((sum, i) => sum + (i % width) + 0.5, 0) / lit.length;
        return { column, time: document.getElementById('time').textContent };
    };
    return new Promise((resolve) => {
        gl.drawArrays = function (...parameters) {
            gl.drawArrays = drawArrays;
            queueMicrotask(() => resolve(measure(this.canvas)));
            this.drawArrays(...parameters);
        };
    });
}

/** On a busy machine keys may come late, which stalls the ball, so it need only be right three times running. */
async function assertPlaysTrue(page) {
    let matches = [];
    await until(async () => {
        const { column, time } = await page.evaluate(catchNextPicture);
        const isRight = Math.abs(column - ballColumn(secondsOf(time))) < 1.5;
        matches = isRight ? [...matches, column] : [];
        return matches.length >= 3 && Math.abs(column - matches[0]) > 10;
    });
}

async function assertPausedAt(page, seconds) {
    await finish(page);
    const shown = await picture(page);
    let sum = 0;
    const count = countPixels(shown, (color, x) => isLit(color) && (sum += x + 0.5));
    assertClose(sum / count, ballColumn(seconds), 1);
    assertClose(await shownSeconds(page), seconds, 1e-9);
    assert.ok(await page.getByRole('button', { name: 'Play' }).isVisible());
}

const hashSeconds = (page) => Number(page.url().match(/time=([^&]*)/)?.[1]);

test('a ball plays, pauses, scrubs and resumes where its closed form puts it', async (t) => {
    const path = writeShuttle(t);
    const page = await openWorld(t, { path });
    const isLive = async () => (await page.getAttribute('#live', 'aria-pressed')) === 'true';
    const restart = async () => {
        await page.server.stop();
        await reachState(page, 'reconnecting');
        page.server = await serve(t, path, new URL(page.server.url).port);
        await finish(page);
    };

    await t.test('it starts live', async () => {
        await assertPlaysTrue(page);
        assert.ok(await isLive());
        assert.equal(lastSent(page, 'clock'), undefined);
    });

    await t.test('Space pauses, and the address gains the time', async () => {
        await page.keyboard.press('Space');
        const seconds = await shownSeconds(page);
        await assertPausedAt(page, seconds);
        await until(() => Math.abs(hashSeconds(page) - seconds) < 1e-9);
        assert.ok(!(await isLive()));
    });

    await t.test('the bar scrubs both ways, and so does the address', async () => {
        for (const seconds of [8, 3.33, 0.5]) {
            await page.fill('#scrub', `${seconds}`);
            await assertPausedAt(page, seconds);
        }
        await until(() => hashSeconds(page) === 0.5);
        await page.evaluate(() => (location.hash = '#time=1001.25'));
        await until(() => lastSent(page, 'clock').time === 1001.25);
        await assertPausedAt(page, 1001.25);
    });

    await t.test('a pause outlasts a restart of the server', async () => {
        await restart();
        await assertPausedAt(page, 1001.25);
    });

    await t.test('it resumes from there, and that clock outlasts a restart too', async () => {
        await page.getByRole('button', { name: 'Play' }).click();
        await assertPlaysTrue(page);
        await until(() => !page.url().includes('time='));
        const before = await shownSeconds(page);
        await restart();
        await assertPlaysTrue(page);
        assert.ok(before > 1001.25 && (await shownSeconds(page)) > before);
    });

    await t.test("Live goes back to the server's clock", async () => {
        await page.getByRole('button', { name: 'Live' }).click();
        await until(async () => (await shownSeconds(page)) < 1000);
        await assertPlaysTrue(page);
        assert.ok(await isLive());
    });
});

test('a world that stands still has no time bar', async (t) => {
    const page = await openWorld(t, { hash: '#time=3' });
    await page.keyboard.press('Space');
    assert.ok(await page.isHidden('#player'));
    assert.equal(lastSent(page, 'clock'), undefined);
});

test('the ball moves in a headset', async (t) => {
    const page = await openWorld(t, { path: writeShuttle(t), prepare: EMULATOR });
    await page.getByRole('button', { name: 'Enter VR' }).click();
    await until(() => lastSent(page, 'camera').fov >= 90);
    await finish(page);
    const first = await picture(page);
    const hasMovedHere = (color, x, y) => isLit(color) && !isLit(colorAt(first, x, y));
    assert.ok(countPixels(first, isLit) > 200);
    await until(async () => countPixels(await picture(page), hasMovedHere) > 200);
});

/** How many pixels of `a` have a hue that `b` has nowhere within a pixel. The background has none. */
function countStrays(a, b) {
    const near = [-1, 0, 1];
    return countPixels(a, (color, x, y) => {
        const isInside = x > 0 && y > 0 && x < a.width - 1 && y < a.height - 1;
        const isFound = (dx) => near.some((dy) => hueOf(colorAt(b, x + dx, y + dy)) === hueOf(color));
        return isInside && hueOf(color) !== 'none' && !near.some(isFound);
    });
}

test('a link to the middle of an animation shows what render --at does', async (t) => {
    const hand = { name: 'hand', box: { size: [0.5, 0.3, 0.4] }, material: 'blue', translate: [0, 0, 0.9] };
    const limb = (material) => ({ capsule: { radius: 0.15, height: 0.6 }, translate: [0, 0, 0.4], material });
    const elbow = { name: 'elbow', translate: [0, 0, 0.9], children: [limb('green'), hand] };
    const arm = { name: 'shoulder', children: [limb('red'), elbow] };
    const nodes = [
        { translate: [-0.8, 0, -1], play: 'wave', children: [arm] },
        {
            translate: [0.8, 0.5, -1],
            scale: [-1, 1, 1],
            play: { clip: 'wave', offset: 0.3 },
            children: [arm],
        },
        { sphere: { radius: 0.3 }, translate: [0, -0.5, -0.5], material: 'blue' },
    ];
    const frames = { shoulder: swing(30), elbow: swing(70), hand: { scale: track([0, 2], [0.5, 1.5]) } };
    const path = writeWorld(t, nodes, HOME, { wave: { frames } });
    const render = (seconds) => {
        const size = `${SIZE.width}x${SIZE.height}`;
        execFileSync(PROGRAM, ['render', path, '--at', `${seconds}`, '--size', size, '-o', `${path}.png`]);
        return PNG.sync.read(readFileSync(`${path}.png`));
    };

    const shown = await picture(await openWorld(t, { path, hash: '#time=1.373' }));
    const traced = render(1.373);
    assert.ok(countPixels(traced, isLit) > 5000);
    assert.ok(countStrays(shown, traced) + countStrays(traced, shown) < 30);
    assert.ok(countStrays(shown, render(1.5)) > 300);
});

test('200 figures of 30 bones take few draw calls', async (t) => {
    const bone = (limb, joint) => ({
        name: `bone ${joint}`,
        translate: [0, 0, joint ? 0.06 : 0],
        children: [
            { capsule: { radius: 0.012 + 0.001 * limb, height: 0.04 + 0.002 * joint }, material: 'green' },
            ...(joint < 5 ? [bone(limb, joint + 1)] : []),
        ],
    });
    const limbs = [0, 1, 2, 3, 4].map((limb) => ({ rotate: [0, 72 * limb, 0], children: [bone(limb, 0)] }));
    const nodes = Array.from({ length: 200 }, (_, i) => ({
        translate: [0.7 * ((i % 20) - 9.5), 0, 0.7 * (Math.floor(i / 20) - 4.5)],
        play: { clip: 'curl', offset: i / 100 },
        children: limbs,
    }));
    const frames = Object.fromEntries([0, 1, 2, 3, 4, 5].map((joint) => [`bone ${joint}`, swing(20)]));
    const path = writeWorld(t, nodes, { ...HOME, eye: [0, -15, 0] }, { curl: { frames } });
    const page = await openWorld(t, { path, hash: '#time=0.5', prepare: countDrawCalls });
    const frameCalls = () => page.evaluate(() => window.frameCalls);
    const paused = await frameCalls();
    assert.ok((await figure(page, 'triangles')) >= 6000 * 4);
    await page.keyboard.press('Space');
    await until(async () => (await frameCalls()).length > paused.length + 3);
    const most = Math.max(...(await frameCalls()));
    t.diagnostic(`${most} draw calls`);
    assert.ok(most < 100, `${most} draw calls`);
});
