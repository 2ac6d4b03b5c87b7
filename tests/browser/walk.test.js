// Walking and carrying, by real input events against a real server.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { decode } from '@msgpack/msgpack';

import { lastSent, newPage, until } from './support/browser.js';
import { assertClose } from './support/checks.js';
import { delay } from './support/delay.js';
import { EMULATOR } from './support/emulator.js';
import { openScripted, packBatch, square, WELCOME } from './support/script.js';
import { ROOT, serve, writeWorld } from './support/server.js';

const block = (size, translate, more) => ({ box: { size }, translate, material: 'green', ...more });
const FLOOR = block([60, 60, 1], [0, 0, -0.5]);
const EASTWARD = { eye: [0, 0, 1.7], look: [5, 0, 1.7], up: [0, 0, 1], fov: 60 };

/** Runs in the page. It notes each frame's eye in `drawn`, and how many there were at the last key in `drawnAtKey`. */
async function noteFrames() {
    const { Renderer } = await import('./renderer.js');
    const { render } = Renderer.prototype;
    window.drawn = [];
    Renderer.prototype.render = function (held, camera, ...rest) {
        window.drawn.push({ eye: camera.eye, frame: [...held.frames.byId.values()][0]?.matrix.slice(0, 3) });
        return render.call(this, held, camera, ...rest);
    };
    addEventListener('keydown', () => (window.drawnAtKey = window.drawn.length));
}

/** Runs in the page. From the first `setTime`, each call sets the clock and draws one frame. It counts messages in `heardCount`. */
function takeTime() {
    let nowMs = 0;
    let waiting = [];
    const request = window.requestAnimationFrame;
    performance.now = () => nowMs;
    window.requestAnimationFrame = (callback) => (nowMs ? waiting.push(callback) : request(() => callback(nowMs)));
    window.setTime = (timeMs) => {
        const due = waiting;
        [nowMs, waiting] = [timeMs, []];
        for (const callback of due) callback(nowMs);
    };
    window.heardCount = 0;
    window.WebSocket = class extends WebSocket {
        constructor(...words) {
            super(...words);
            this.addEventListener('message', () => setTimeout(() => window.heardCount++));
        }
    };
}

/** `page.heard` keeps the server's latest message of each type. */
async function visit(t, url, { prepare, options } = {}) {
    const page = await newPage(t, { viewport: { width: 200, height: 150 }, ...options });
    page.heard = {};
    let hasPicture = false;
    page.on('websocket', (socket) =>
        socket.on('framereceived', ({ payload }) => {
            const message = decode(payload);
            page.heard[message.type] = message;
            hasPicture ||= Boolean(message.batch); // later updates may be empty
        }),
    );
    if (prepare) await page.addInitScript(prepare);
    await page.addInitScript(noteFrames);
    await page.goto(url);
    await until(() => hasPicture);
    await page.waitForFunction(() => window.drawn?.length > 0);
    return page;
}

const serverEye = (page) => page.heard.walker?.eye ?? [NaN, NaN, NaN];
const drawnSinceKey = (page) => page.evaluate(() => window.drawn.slice(window.drawnAtKey - 1));

/** Waits until the server has answered every input, its walker stands, and the camera is there. */
async function settle(page) {
    await until(() => {
        const { walker } = page.heard;
        const isAnswered = walker?.ground && walker.number === lastSent(page, 'walk')?.number;
        return isAnswered && lastSent(page, 'camera').eye.every((value, i) => Math.abs(value - walker.eye[i]) < 1e-3);
    });
    page.assertNoFaults();
    return serverEye(page);
}

/** Keeps the keys down until the server has applied this many more inputs. */
async function walkOn(page, inputs) {
    const { number } = lastSent(page, 'walk');
    await until(() => page.heard.walker.number >= number + inputs);
}

test("a visitor climbs the demo's stairs and is stopped by its wall", async (t) => {
    const server = await serve(t, join(ROOT, 'examples/courtyard.yaml'));
    const page = await visit(t, `${server.url}#eye=6.5,-4.1,2&look=14,-4.1,2`);
    await page.keyboard.press('v');
    const { radius } = page.heard.welcome.walk;
    const [eyeHeight, terrace, wall] = [1.75, 1.8, 14 - 1.2 / 2];
    assertClose((await settle(page))[2], eyeHeight, 0.1);

    await page.keyboard.down('w');
    await until(() => serverEye(page)[0] > wall - radius - 0.02);
    await walkOn(page, 10);
    await page.keyboard.up('w');
    assertClose(await settle(page), [wall - radius, -4.1, terrace + eyeHeight], 0.02);
    assert.ok((await drawnSinceKey(page)).every(({ eye }) => eye[0] < wall));
    await until(() => /eye=13\.\d+,.*&mode=walk/.test(page.url()));
});

test('at a round trip of 100 ms', async (t) => {
    const steps = [1, 2, 3].map((i) => block([9, 4, 0.2 * i], [5.5 + 0.5 * i, 0, 0.1 * i]));
    const world = writeWorld(t, [FLOOR, ...steps, block([1, 20, 5], [5.5, 0, 2.5])], EASTWARD);
    const link = await delay(t, await serve(t, world), 100);
    const page = await visit(t, `${link.url}#mode=walk`);
    const { radius, jump_speed: jumpSpeed, gravity } = page.heard.welcome.walk;
    await settle(page);

    await t.test('the eye moves in the very next frame, and never back', async () => {
        await page.keyboard.down('ArrowUp');
        await until(() => serverEye(page)[0] > 5 - radius - 0.02);
        await walkOn(page, 5);
        await page.keyboard.up('ArrowUp');
        assertClose(await settle(page), [5 - radius, 0, 0.6 + 1.7], 0.02);
        const xs = (await drawnSinceKey(page)).map(({ eye }) => eye[0]);
        assert.ok(xs[1] > xs[0], `it went from ${xs[0]} to ${xs[1]}`);
        const setback = Math.max(...xs.map((x, i) => Math.max(...xs.slice(0, i + 1)) - x));
        t.diagnostic(`${xs.length} frames, and at most ${setback.toFixed(4)} back`);
        assert.ok(setback < 0.01, `it went back by ${setback}`);
    });

    await t.test('Space jumps, no higher than the gait allows', async () => {
        const [, , standing] = serverEye(page);
        let highest = standing;
        await page.keyboard.press('Space');
        await until(() => (highest = Math.max(highest, serverEye(page)[2])) > standing + 0.1);
        assertClose((await settle(page))[2], standing, 0.01);
        highest = Math.max(...(await drawnSinceKey(page)).map(({ eye }) => eye[2]));
        assert.ok(highest > standing && highest < standing + jumpSpeed ** 2 / (2 * gravity) + 0.02);
    });

    await t.test('a new connection walks on from the same place', async () => {
        const before = serverEye(page);
        page.heard.walker = undefined;
        link.cut();
        assertClose(await settle(page), before, 0.02);
        assert.equal(page.sent.filter(({ from }) => from).length, 2);
    });

    await t.test('inputs need no frames, and stop when the tab is hidden', async () => {
        await page.evaluate(() => (window.requestAnimationFrame = () => 1));
        await page.keyboard.down('s');
        await until(() => serverEye(page)[0] < 4);
        await page.evaluate(() => {
            Object.defineProperty(document, 'hidden', { value: true });
            document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
        });
        await until(() => page.heard.walker.ground && page.heard.walker.number === lastSent(page, 'walk').number);
        await page.keyboard.press('m');
        await until(() => !page.heard.walker.eye);
    });
});

test('a moving frame carries its rider, and the camera follows', async (t) => {
    const glide = { frames: { raft: { translate: { times: [0, 1000], values: [[0, 0, 0], [0, 2000, 0]] } } } };
    const raft = { name: 'raft', play: 'glide', children: [block([20, 900, 1], [0, 0, -0.5])] };
    const server = await serve(t, writeWorld(t, [raft], EASTWARD, { glide }));
    const page = await visit(t, `${server.url}#mode=walk`);
    await until(() => serverEye(page)[1] > 2 && lastSent(page, 'camera').eye[1] > 2 && page.heard.walker.carry);
    const { eye, carry } = page.heard.walker;
    assertClose([eye[0], eye[2], ...carry], [0, 1.7, 0, 2, 0], 0.01);
});

// The page dates what it hears by when it arrives. On a real clock a stalled machine would pass for a slower link,
// so here the test moves the page's clock, and plays a server that is exactly 50 ms away.
test('a rider keeps its place on a moving frame', async (t) => {
    const [speed, oneWayMs, stepMs] = [2, 50, 25];
    const walk = { eye_height: 1.7, radius: 0.3, step_height: 0.4, slope: 45, speed: 3, run_speed: 6, jump_speed: 4, gravity: 10 };
    const welcome = { ...WELCOME, camera: EASTWARD, duration: 1000, walk };
    const page = await openScripted(t, { welcome, prepare: takeTime, options: { viewport: { width: 200, height: 150 } } });
    await page.evaluate(noteFrames);
    const tell = async (message) => {
        const heard = await page.evaluate(() => window.heardCount);
        page.say(message);
        await page.waitForFunction((count) => window.heardCount > count, heard, { polling: 5 });
    };

    let nowMs = 1000;
    const passTime = () => page.evaluate((ms) => window.setTime(ms), (nowMs += stepMs));
    const sentSeconds = () => (nowMs - oneWayMs) / 1000;
    await passTime();
    await tell({ type: 'pong', time: nowMs - 2 * oneWayMs });
    const batch = packBatch({
        meshes: [square(0)],
        frames: [{ id: 1 }],
        keys: [{ frame: 1, channel: 'translation', ticks: [0, 500], values: [[0, 0, 0], [0, 10 * speed, 0]] }],
        place: [{ id: 0, mesh: 0, material: 1, frame: 1, map: [[-9, -9, 0], [18, 0, 0], [0, 18, 0], [0, 0, 1]] }],
    });
    await tell({ type: 'update', number: 1, camera: 1, finished: true, time: sentSeconds(), batch });
    await until(() => lastSent(page, 'ack'));
    await page.keyboard.press('v');
    await until(() => lastSent(page, 'walk'));

    // The first 32 steps let the camera glide to the walker. Answers come every 0.2 s, so most frames are predicted.
    for (let step = 0; step < 48; step++) {
        if (step === 32) await page.keyboard.press('Shift');
        const eye = [0, speed * sentSeconds(), 1.7];
        const walker = { type: 'walker', number: 1, eye, velocity: [0, 0, 0], carry: [0, speed, 0], ground: [0, 0, 1] };
        if (step % 8 === 0) await tell(walker);
        await passTime();
    }
    const places = (await drawnSinceKey(page)).map(({ eye, frame }) => eye[1] - frame[1]);
    assert.ok(places.length > 10);
    // Without the carry, the eye would lag by 0.1 to 0.5.
    assertClose(places, places.map(() => 0), 0.01);
    page.assertNoFaults();
});

test('fingers and thumbsticks walk and jump', async (t) => {
    const server = await serve(t, writeWorld(t, [FLOOR], EASTWARD));
    const options = { hasTouch: true, isMobile: true, viewport: { width: 360, height: 300 } };
    const page = await visit(t, server.url, { prepare: EMULATOR, options });
    await page.getByLabel('Walk', { exact: true }).tap();
    await settle(page);

    const touch = await page.context().newCDPSession(page);
    const { x, y, width } = await page.locator('#stick').boundingBox();
    await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: x + width - 5, y: y + width / 2 }] });
    await until(() => serverEye(page)[1] < -0.5);
    await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await page.getByRole('button', { name: 'Jump' }).tap();
    await until(() => page.sent.some(({ jump }) => jump));
    const [east, north] = await settle(page);
    assertClose(east, 0, 0.02);

    await page.getByRole('button', { name: 'Enter VR' }).tap();
    await until(() => lastSent(page, 'camera').fov >= 90);
    await page.evaluate(() => window.device.controllers.left.updateAxes('thumbstick', 0, -1));
    await until(() => serverEye(page)[0] > 1 && lastSent(page, 'camera').eye[0] > 1);
    assertClose(serverEye(page).slice(1), [north, 1.7], 0.02);
    await page.evaluate(() => window.device.controllers.right.updateButtonValue('a-button', 1));
    await until(() => page.sent.filter(({ jump }) => jump).length === 2);
    page.assertNoFaults();
});

test('a body is picked up, put down and thrown, and a click still identifies', async (t) => {
    const ball = { name: 'ball', sphere: { radius: 0.3 }, translate: [2, 0, 0.3], material: 'red', body: {} };
    const server = await serve(t, writeWorld(t, [FLOOR, ball], { ...EASTWARD, look: ball.translate }));
    const page = await visit(t, server.url, { options: { viewport: { width: 400, height: 300 } } });
    const hint = (text) => until(async () => (await page.textContent('#hint-text')) === text);
    await page.mouse.click(200, 150);
    await until(() => page.heard.picked?.name === 'ball');
    await page.keyboard.press('Escape');

    await page.mouse.move(20, 150);
    await page.keyboard.press('t');
    await hint('Nothing to pick up within reach');
    await page.keyboard.press('v');
    await settle(page);
    await page.keyboard.press('e');
    await hint('Holding ball');
    await page.keyboard.press('e');
    await hint('');
    assert.equal(lastSent(page, 'throw').speed, 0);

    await page.keyboard.press('l');
    await page.waitForFunction(() => document.pointerLockElement);
    await page.mouse.down();
    await page.mouse.up();
    await hint('Holding ball');
    await page.mouse.down();
    await page.mouse.up();
    await hint('');
    assert.equal(lastSent(page, 'throw').speed, undefined);
    assert.equal(page.sent.filter(({ type }) => type === 'pick').length, 1);
    page.assertNoFaults();
});
