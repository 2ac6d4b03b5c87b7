// Real pages on a real server, whose visitors move and whose file is saved.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { finish, labelsOf, lastSent, newPage, openWorld, picture, SIZE, until } from './support/browser.js';
import { assertClose, assertDisc, countDifferences, countPixels, discRadius, hueOf } from './support/checks.js';
import { BALL, HOME, resaveWorld, saveByRename, writeWorld } from './support/server.js';

const RADIUS = 0.4;
/** The figure is a green ball about the visitor's eye. */
const AVATARS = {
    parts: { head: { children: [{ sphere: { radius: RADIUS }, material: 'green' }] } },
    avatars: { use: 'head', eye_height: 0 },
};
/** Pixels to a unit, for what is 10 ahead. */
const SCALE = SIZE.height / 2 / (10 * Math.tan((HOME.fov * Math.PI) / 360));

/** The centre of the green pixels, or null if there are none. */
async function findFigure(page) {
    const sum = [0, 0];
    const count = countPixels(await picture(page), (color, x, y) => {
        if (hueOf(color) !== 'green') return false;
        sum[0] += x + 0.5;
        sum[1] += y + 0.5;
        return true;
    });
    return count ? sum.map((total) => total / count) : null;
}

/** Waits for one figure, `right` units from the middle of the view, with its name over it. */
async function expectVisitor(page, name, right) {
    const [x, y] = [SIZE.width / 2 + right * SCALE, SIZE.height / 2];
    await until(async () => {
        const centre = await findFigure(page);
        return centre && Math.hypot(centre[0] - x, centre[1] - y) < 1.5;
    });
    await until(async () => Math.abs((await labelsOf(page))[0]?.at[0] - x) < 1);
    const [label, ...others] = await labelsOf(page);
    assert.deepEqual([label.name, others], [name, []]);
    assertClose(label.at[1], y - RADIUS * SCALE - 3, 3);
}

test('two visitors see each other move, by name, until one leaves', async (t) => {
    const markup = '<img src=x onerror=alert(1)>';
    const path = writeWorld(t, [{ ...BALL, translate: [0, 0, -40] }]);
    resaveWorld(path, AVATARS);
    // They face each other along y, so +x is to the right of the first and to the left of the second.
    const at = (x, y) => `#eye=${x},${y},0&look=${x},0,0`;
    const move = (page, x, y) => page.evaluate((hash) => void (location.hash = hash), at(x, y));
    const first = await openWorld(t, { path, hash: `${at(0, -5)}&name=Zo%C3%AB` });
    assert.equal(await findFigure(first), null);
    const second = await newPage(t);
    await second.goto(`${first.server.url}${at(1, 5)}&name=${encodeURIComponent(markup)}`);
    await expectVisitor(first, markup, 1);
    await expectVisitor(second, 'Zoë', 1);
    assert.equal(await first.locator('img').count(), 0);

    await move(second, -2, 5);
    await expectVisitor(first, markup, -2);
    await move(first, -3, -5);
    await expectVisitor(second, 'Zoë', 1);
    await move(first, 0, -5);
    await expectVisitor(second, 'Zoë', -2);

    await second.close();
    await until(async () => !(await findFigure(first)) && (await labelsOf(first)).length === 0);
});

test('a save recolours the picture from the same camera, and a broken one only shows its error', async (t) => {
    const path = writeWorld(t, [BALL]);
    const page = await openWorld(t, { path, hash: '#eye=0,-8,0' });
    const radius = discRadius(1, 8, HOME.fov, SIZE.height);
    const isBlue = (color) => hueOf(color) === 'blue';
    const changes = { name: 'Saved', camera: { ...HOME, eye: [3, 0, 0] }, materials: { red: { color: '#2020e0' } } };
    const good = resaveWorld(path, changes);
    await page.getByText('Saved').waitFor();
    await until(async () => countPixels(await picture(page), isBlue) > 0.9 * Math.PI * radius ** 2);
    await finish(page);
    const saved = await picture(page);
    assertDisc(saved, radius, isBlue);
    assert.deepEqual(lastSent(page, 'camera').eye, [0, -8, 0]);

    saveByRename(path, good.replace('"sphere"', '"spere"'));
    await page.locator('#notice-text', { hasText: /world\.json.*spere/ }).waitFor();
    assert.equal(countDifferences(await picture(page), saved, 0), 0);

    saveByRename(path, good);
    await page.locator('#notice').waitFor({ state: 'hidden' });
    assert.equal(page.sent.filter(({ type }) => type === 'hello').length, 1);
});
