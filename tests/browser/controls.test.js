// Mouse, keys, touch, the address and the panel, judged by what the page sends to the real server.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { length, subtract } from '../../client/web/vector.js';
import { countDrawCalls, finish, lastSent, openWorld, picture, SIZE, until } from './support/browser.js';
import { assertClose, assertDisc, countPixels, discRadius, hueOf, isLit } from './support/checks.js';
import { BALL, HOME } from './support/server.js';

/** The screen's height in the plane y = 0, from the home camera. */
const SPAN = 2 * 5 * Math.tan(Math.PI / 9);

/** Does something, and resolves to the camera on which the page comes to rest. */
async function cameraAfter(page, action) {
    const before = lastSent(page, 'camera').id;
    await action();
    await until(() => lastSent(page, 'camera').id > before);
    await finish(page);
    return lastSent(page, 'camera');
}

function drag(page, right, down, button = 'left') {
    return cameraAfter(page, async () => {
        await page.mouse.move(120, 100);
        await page.mouse.down({ button });
        await page.mouse.move(120 + right, 100 + down, { steps: 3 });
        await page.mouse.up({ button });
    });
}

const press = (page, key) => cameraAfter(page, () => page.keyboard.press(key));

test('dragging orbits, right-dragging pans, and home returns', async (t) => {
    const page = await openWorld(t);
    // A screen's height is half a turn.
    assertClose((await drag(page, 120, 0)).eye, [-5, 0, 0], 1e-9);
    assertClose((await drag(page, 0, 60)).eye, [-5 * Math.SQRT1_2, 0, 5 * Math.SQRT1_2], 1e-9);
    assertClose((await drag(page, 0, 120)).eye, [0, 0, 5], 1e-9);
    assertDisc(await picture(page), discRadius(1, 5, HOME.fov, SIZE.height));

    assert.deepEqual((await cameraAfter(page, () => page.getByLabel('Home view').click())).eye, HOME.eye);
    assertClose((await drag(page, 60, 24, 'right')).look, [-SPAN / 4, 0, SPAN / 10], 1e-9);
});

test('in flight, keys travel and dragging looks around', async (t) => {
    const page = await openWorld(t);
    await page.getByLabel('Fly').check();
    const [x, y, z] = (await press(page, 'w')).eye;
    assert.ok(x === 0 && y > -5 && z === 0);
    const { eye } = await press(page, 'd');
    assert.ok(eye[0] > 0 && eye[1] === y);

    const looking = await drag(page, 60, 0);
    const turn = (HOME.fov / 4) * (Math.PI / 180);
    assert.deepEqual(looking.eye, eye);
    assertClose(subtract(looking.look, eye), [-5 * Math.sin(turn), 5 * Math.cos(turn), 0], 1e-9);
    assert.ok((await press(page, 'ArrowUp')).eye[1] > y);
});

test('the wheel zooms from a planet to a pebble on it', async (t) => {
    const [planet, pebble] = [6e6, 0.02];
    const page = await openWorld(t, {
        nodes: [
            { sphere: { radius: planet }, material: 'blue' },
            { sphere: { radius: pebble }, translate: [0, -planet - pebble, 0], material: 'red' },
        ],
        camera: { ...HOME, eye: [0, -4 * planet, 0] },
    });
    await page.mouse.move(SIZE.width / 2, SIZE.height / 2);
    const distance = () => -lastSent(page, 'camera').eye[1] - planet - pebble;
    for (let steps = 0; distance() > 10 * pebble; steps++) {
        assert.ok(steps < 25);
        await cameraAfter(page, () => page.mouse.wheel(0, -500));
    }
    const radius = discRadius(pebble, distance(), HOME.fov, SIZE.height);
    const shown = await picture(page);
    assertDisc(shown, radius, (color) => hueOf(color) === 'red');
    assert.equal(countPixels(shown, isLit), SIZE.width * SIZE.height);
});

test('one finger orbits and two pinch', async (t) => {
    const page = await openWorld(t, { options: { hasTouch: true } });
    const session = await page.context().newCDPSession(page);
    const touch = (type, xs) =>
        session.send('Input.dispatchTouchEvent', {
            type,
            touchPoints: xs.map((x, id) => ({ x, y: 120, id })),
        });
    const swipe = (...moments) =>
        cameraAfter(page, async () => {
            for (const [i, xs] of moments.entries()) await touch(i === 0 ? 'touchStart' : 'touchMove', xs);
            await touch('touchEnd', []);
        });
    assertClose((await swipe([100], [160], [220])).eye, [-5, 0, 0], 1e-9);
    // Fingers that end twice as far apart halve the distance to the surface, which was 4.
    assertClose(length((await swipe([130, 190], [115, 205], [100, 220])).eye), 3, 0.1);
});

test('frame all fits the bounds, and a double click centres on a surface', async (t) => {
    const page = await openWorld(t, { nodes: [{ ...BALL, translate: [30, 0, 0] }] });
    assert.equal(countPixels(await picture(page), isLit), 0);
    const { eye, look } = await press(page, 'f');
    assertClose(look, [30, 0, 0], 0.01);
    assertDisc(await picture(page), discRadius(1, length(subtract(eye, look)), HOME.fov, SIZE.height));

    const centred = await cameraAfter(page, () => page.mouse.dblclick(190, 120));
    assertClose(length(subtract(centred.look, [30, 0, 0])), 1, 0.03);
    assert.ok(centred.look[0] > 30.3);
});

test('the address holds the camera exactly, and a bad one is passed over', async (t) => {
    const page = await openWorld(t, { hash: '#eye=0,-1e+1,0&look=0,0,0&up=0,0,1&fov=30' });
    assertDisc(await picture(page), discRadius(1, 10, 30, SIZE.height));
    const pose = ({ eye, look, up, fov }) => [...eye, ...look, ...up, fov];
    const moved = await drag(page, 37, 11);
    await until(() => page.url().includes(`#eye=${moved.eye}&`));
    page.sent.length = 0;
    await page.reload();
    await finish(page);
    assert.deepEqual(pose(lastSent(page, 'camera')), pose(moved));

    for (const hash of ['#eye=0,0,0', '#eye=1,2', '#eye=NaN,0,0', '#eye=0,-9,0&fov=180']) {
        await cameraAfter(page, () => page.goto(`${page.server.url}#eye=0,-7,0`));
        assert.deepEqual(pose(await cameraAfter(page, () => page.goto(page.server.url + hash))), pose(HOME));
    }
});

test('a finished view costs no cameras and no frames, and in wireframe the gaze follows the pointer', async (t) => {
    const page = await openWorld(t, { prepare: countDrawCalls });
    const activity = async () => [
        lastSent(page, 'camera').id,
        await page.evaluate(() => window.frameCalls.length),
    ];
    const before = await activity();
    await page.mouse.move(200, 150, { steps: 5 });
    await page.waitForTimeout(300);
    assert.deepEqual(await activity(), before);

    await press(page, 'x');
    assert.deepEqual((await cameraAfter(page, () => page.mouse.move(80, 120))).gaze, [0.25, 0.5]);
});

test("the panel's choices reach the server, and its figures fill in", async (t) => {
    const page = await openWorld(t, { options: { viewport: { width: 640, height: 520 } } });
    await page.getByLabel('VR').check();
    await page.getByLabel('Patches').check();
    await page.getByLabel('250k').check();
    await cameraAfter(page, () => page.getByLabel('Ray density').fill('-2'));
    assert.deepEqual(lastSent(page, 'settings'), {
        type: 'settings',
        pixels: 4,
        fovea: 8,
        slope: 0.25,
        sharpen: false,
        mesh: 'patches',
        triangles: 250_000,
    });
    await page.mouse.move(500, 100);
    assert.deepEqual((await press(page, 'w')).gaze, [0.5, 0.5]);
    assert.equal(await page.textContent('#title'), 'Test world');
    await until(async () => /^\d/.test(await page.textContent('#round-trip')));
});
