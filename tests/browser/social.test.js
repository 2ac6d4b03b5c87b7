// Later welcomes, notices and labels, from a stream that says exactly what each test needs.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { finish, labelsOf, lastSent, openWorld, picture, SIZE, until } from './support/browser.js';
import { assertClose, colorAt, hueOf } from './support/checks.js';
import { openScripted, square, WELCOME } from './support/script.js';
import { HOME } from './support/server.js';

const MARKUP = '<img src=x onerror=alert(1)>';
/** Pixels to a unit, in the plane through the origin that the home camera faces. */
const SCALE = SIZE.height / 2 / (5 * Math.tan((HOME.fov * Math.PI) / 360));

/** A unit square in that plane, from x - 0.5 to x + 0.5. */
const tile = (id, material, x) => ({
    id,
    mesh: 0,
    material,
    map: [x - 0.5, 0, -0.5, 1, 0, 0, 0, 0, 1, 0, -1, 0],
});
const hueAt = (seen, x) => hueOf(colorAt(seen, Math.round(SIZE.width / 2 + x * SCALE), SIZE.height / 2));
const hellos = (page) => page.sent.filter(({ type }) => type === 'hello');

test('a later welcome changes the look, and keeps the camera and what is held', async (t) => {
    const page = await openScripted(t);
    await page.show({ meshes: [square(0)], place: [tile(0, 0, -1)] });
    const [red, green, blue] = WELCOME.materials;
    page.say({
        ...WELCOME,
        name: 'Saved',
        camera: { ...HOME, eye: [9, 9, 9] },
        background: [0, 160, 0],
        duration: 3,
        materials: [blue, green, blue, red],
    });
    await page.getByText('Saved').waitFor();
    await finish(page);
    assert.equal(hueAt(await picture(page), -1), 'blue');
    await page.show({ place: [tile(1, 3, 1)] });
    const seen = await picture(page);
    assert.deepEqual([hueAt(seen, -1), hueAt(seen, 0), hueAt(seen, 1)], ['blue', 'green', 'red']);
    assert.deepEqual(lastSent(page, 'camera').eye, HOME.eye);
    assert.ok(await page.isVisible('#player'));
});

test('a paused viewer stays paused through a welcome, unless the world stops moving', async (t) => {
    const page = await openScripted(t, { welcome: { ...WELCOME, duration: 3 } });
    await page.click('#play');
    await until(() => lastSent(page, 'clock')?.paused);
    page.say({ ...WELCOME, name: 'Longer', duration: 5 });
    await page.getByText('Longer').waitFor();
    assert.equal(await page.getAttribute('#player', 'data-mode'), 'paused');
    page.say(WELCOME);
    await until(() => lastSent(page, 'clock').time === undefined);
});

test('a notice is text, and stays until it is cleared', async (t) => {
    const page = await openScripted(t);
    page.say({ type: 'notice', text: MARKUP });
    await page.show({});
    assert.equal(await page.innerText('#notice-text'), MARKUP);
    page.say({ type: 'notice', text: '' });
    await page.locator('#notice').waitFor({ state: 'hidden' });
});

test('labels stand at their points, glide, and hide behind the camera', async (t) => {
    const page = await openScripted(t);
    const tell = (...visitors) => page.say({ type: 'visitors', visitors });
    tell({ name: 'Behind', at: [0, -6, 0] }, { name: 'Ahead', at: [1, 0, 0.5] });
    await page.getByText('Ahead').waitFor();
    const [label, ...others] = await labelsOf(page);
    assertClose(label.at, [SIZE.width / 2 + SCALE, SIZE.height / 2 - SCALE / 2], 1);
    assert.deepEqual(others, []);

    // The page's clock is held, so that a busy machine cannot miss the middle of the glide.
    const holdClock = (ms) => page.evaluate((now) => void (performance.now = () => now), ms);
    const reaches = (x) =>
        until(async () => Math.abs((await labelsOf(page))[0].at[0] - SIZE.width / 2 - x * SCALE) < 1);
    await holdClock(1e6);
    tell({ name: 'Ahead', at: [-1, 0, 0.5] });
    await page.getByText('Behind').waitFor({ state: 'detached' });
    await holdClock(1e6 + 50);
    await reaches(0);
    await holdClock(1e6 + 500);
    await reaches(-1);
});

test('a name comes from the link or the field, is kept, and typing it works no shortcut', async (t) => {
    const page = await openWorld(t, { hash: '#name=Zo%C3%AB', options: { viewport: { width: 640, height: 520 } } });
    await page.click('#name', { clickCount: 3 });
    await page.keyboard.type('max w');
    await page.keyboard.press('Enter');
    await until(() => hellos(page).length === 2);
    await finish(page);
    assert.deepEqual(lastSent(page, 'camera').eye, HOME.eye);
    assert.ok(!(await page.isChecked('#wireframe')));
    await page.goto(page.server.url);
    await until(() => hellos(page).length === 3);
    assert.deepEqual(
        hellos(page).map(({ name }) => name),
        ['Zoë', 'max w', 'max w'],
    );
});
