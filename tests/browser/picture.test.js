// What the page draws of worlds from the real server, against closed forms.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import {
    countDrawCalls,
    figure,
    finish,
    lastSent,
    openWorld,
    picture,
    SIZE,
    until,
} from './support/browser.js';
import {
    assertClose,
    assertDisc,
    colorAt,
    countDifferences,
    countPixels,
    discRadius,
    isLit,
} from './support/checks.js';
import { BALL, HOME, ROOT } from './support/server.js';

const RADIUS = discRadius(1, 5, HOME.fov, SIZE.height);
const GEARS = join(ROOT, '../shared/data/spd/gears.nff');

/** Two meshes of one sphere may differ along its outline, and nowhere else. */
function assertAlike(a, b) {
    assertDisc(a, RADIUS);
    const different = countDifferences(a, b, 8);
    assert.ok(different < 2 * (2 * Math.PI * RADIUS), `${different} pixels differ`);
}

test("a sphere's disc has the closed-form radius, is antialiased and is lit from above", async (t) => {
    const shown = await picture(await openWorld(t));
    assertDisc(shown, RADIUS);
    const red = (x, y) => colorAt(shown, x, y)[0];
    assert.ok(red(160, 80) > red(160, 160) + 30);
    const darkest = red(160, Math.floor(120 + RADIUS - 4));
    assert.ok(countPixels(shown, ([value]) => value > 8 && value < 0.6 * darkest) > 20);
});

test('a sphere looks the same mirrored, far from the origin, tiny and huge', async (t) => {
    const expected = await picture(await openWorld(t));
    const far = 1e7 + 0.3;
    const scaled = (scale) => ({ nodes: [{ ...BALL, scale }], camera: { ...HOME, eye: [0, -5 * scale, 0] } });
    const worlds = {
        mirrored: { nodes: [{ ...BALL, scale: [-1, 1, 1] }] },
        far: {
            nodes: [{ ...BALL, translate: [far, far, far] }],
            camera: { ...HOME, eye: [far, far - 5, far], look: [far, far, far] },
        },
        tiny: scaled(1e-9),
        huge: scaled(1e12),
    };
    for (const [name, world] of Object.entries(worlds)) {
        await t.test(name, async (inner) =>
            assertAlike(await picture(await openWorld(inner, world)), expected),
        );
    }
});

test('a mirrored sphere looks like a plain one when both are drawn together', async (t) => {
    const pair = (scale) => ({ nodes: [{ ...BALL, translate: [-1.1, 0, 0] }, { ...BALL, translate: [1.1, 0, 0], scale }] });
    const plain = await picture(await openWorld(t, pair([1, 1, 1])));
    const different = countDifferences(await picture(await openWorld(t, pair([-1, 1, 1]))), plain, 8);
    assert.ok(countPixels(plain, ([red]) => red > 8) > 2 * 3 * RADIUS ** 2);
    assert.ok(different < 2 * (2 * Math.PI * RADIUS), `${different} pixels differ`);
});

test('view meshes alone give the same sphere', async (t) => {
    const page = await openWorld(t);
    const expected = await picture(page);
    await page.dispatchEvent('[name=mesh][value=view]', 'click');
    await finish(page);
    await until(() => lastSent(page, 'settings').mesh === 'view');
    assertAlike(await picture(page), expected);
});

test('an unbounded floor fills the screen up to the horizon', async (t) => {
    const shown = await picture(
        await openWorld(t, { nodes: [{ plane: {}, translate: [0, 0, -1], material: 'green' }] }),
    );
    const wrong = countPixels(
        shown,
        (color, x, y) => Math.abs(y - SIZE.height / 2) > 2 && isLit(color) !== y > SIZE.height / 2,
    );
    assert.equal(wrong, 0);
});

test('the wireframe draws lines over dark faces, and stops sharpening', async (t) => {
    const page = await openWorld(t);
    const isBright = ([red]) => red > 110;
    const solid = countPixels(await picture(page), isBright);
    await page.keyboard.press('x');
    await finish(page);
    await until(() => lastSent(page, 'settings').sharpen === false);
    const shown = await picture(page);
    assertDisc(shown, RADIUS);
    assertClose(countPixels(shown, isBright) / solid, 0.4, 0.35);
});

test('the drawing buffer follows the window and the pixel ratio', async (t) => {
    const page = await openWorld(t, { options: { deviceScaleFactor: 2 } });
    await page.setViewportSize({ width: 200, height: 150 });
    await until(() => `${lastSent(page, 'camera').size}` === '400,300');
    await finish(page);
    assertDisc(await picture(page), discRadius(1, 5, HOME.fov, 300));
});

async function assertFewDrawCalls(t, world, leastTriangles) {
    const page = await openWorld(t, { ...world, prepare: countDrawCalls });
    const calls = await page.evaluate(() => window.frameCalls);
    assert.ok(Math.max(...calls) <= 500, `frames took ${calls} calls`);
    assert.equal(await figure(page, 'draw-calls'), calls.at(-1));
    assert.ok((await figure(page, 'triangles')) >= leastTriangles);
    assert.ok(countPixels(await picture(page), isLit) > (SIZE.width * SIZE.height) / 5);
}

test('gears takes at most 500 draw calls', { skip: !existsSync(GEARS) && 'gears.nff is absent' }, (t) => {
    return assertFewDrawCalls(t, { path: GEARS }, 1000);
});

test('1,200 different shapes take at most 500 draw calls', (t) => {
    const nodes = Array.from({ length: 1200 }, (_, i) => ({
        ...BALL,
        clip: { x: [-0.6 - (i % 40) / 110, null], z: [null, 0.6 + Math.floor(i / 40) / 80] },
        scale: 0.055,
        translate: [0.12 * ((i % 40) - 19.5), 0, 0.12 * (Math.floor(i / 40) - 14.5)],
    }));
    return assertFewDrawCalls(t, { nodes }, 1200);
});
