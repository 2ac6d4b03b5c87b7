// Ambient occlusion, by comparing pictures with it and without against the geometry that they show.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { finish, hideClipControl, openWorld, picture, SIZE, switchOcclusion } from './support/browser.js';
import { assertClose, colorAt, countDifferences, countPixels } from './support/checks.js';
import { openScripted, square, WELCOME } from './support/script.js';
import { BALL } from './support/server.js';

const GREY = { ...WELCOME.materials[0], color: [200, 200, 200] };
const SKY = [0, 0, 255];
const [MIDDLE_X, MIDDLE_Y] = [SIZE.width / 2, SIZE.height / 2];

/** The shade reaches 0.18 of the picture's height, and is blurred over a few pixels more. */
const REACH_PIXELS = 0.18 * SIZE.height + 8;

async function pictures(page) {
    const plain = await picture(page);
    await switchOcclusion(page);
    const shaded = await picture(page);
    const shadeAt = (x, y) => colorAt(shaded, x, y)[0] / colorAt(plain, x, y)[0];
    const countChanged = (where) =>
        countPixels(plain, (color, x, y) => where(x, y, color) && `${color}` !== `${colorAt(shaded, x, y)}`);
    return { plain, shaded, shadeAt, countChanged };
}

/** A floor meets a wall along the x axis. The camera looks down at 45 degrees, so the crease is the middle row. */
async function openCrease(t, unit, prepare) {
    const scaled = (vector) => vector.map((value) => value * unit);
    const camera = { eye: scaled([0, -3, 3]), look: [0, 0, 0], up: [0, 0, 1], fov: 40 };
    const page = await openScripted(t, { welcome: { ...WELCOME, camera, materials: [GREY] }, prepare });
    const sheet = (id, across, normal) => {
        return { id, mesh: 0, material: 0, map: [[-4, 0, 0], [8, 0, 0], across, normal].map(scaled) };
    };
    const place = [sheet(0, [0, -4, 0], [0, 0, 1]), sheet(1, [0, 0, 4], [0, 1, 0])];
    await page.show({ meshes: [square(0, 8)], place });
    return page;
}

function assertCrease({ shadeAt, countChanged }) {
    const row = (y) => Array.from({ length: 200 }, (_, i) => shadeAt(60 + i, y));
    for (const side of [-1, 1]) {
        const [near, farther] = [3, 16].map((pixels) => row(MIDDLE_Y + side * pixels));
        assert.ok(Math.max(...near) < 0.85, `the crease keeps ${Math.max(...near)} of its light`);
        assert.ok(Math.max(...near) < Math.min(...farther));
        // The geometry is the same all along, so a difference between neighbours is noise.
        for (const shades of [near, farther]) assertClose(shades.slice(1), shades.slice(0, -1), 0.025);
    }
    assert.equal(countChanged((x, y) => Math.abs(y - MIDDLE_Y) > REACH_PIXELS), 0);
}

test('a crease is darker than the open floor and wall, in a tiny world with no clip control', async (t) => {
    assertCrease(await pictures(await openCrease(t, 2 ** -30, hideClipControl)));
});

test('so it is in a huge one, orthographically, resized and after a lost context, but not in wireframe', async (t) => {
    const page = await openCrease(t, 2 ** 40);
    const press = async (key) => {
        await page.keyboard.press(key);
        await page.show({});
    };
    await press('o');
    const before = await pictures(page);
    assertCrease(before);

    for (const size of [{ width: 201, height: 333 }, SIZE]) {
        await page.setViewportSize(size);
        await page.waitForFunction((width) => document.getElementById('view').width === width, size.width);
    }
    assert.equal(countDifferences(before.shaded, await picture(page), 0), 0);
    await page.evaluate(async () => {
        const canvas = document.getElementById('view');
        const loss = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
        canvas.addEventListener('webglcontextlost', () => setTimeout(() => loss.restoreContext()));
        loss.loseContext();
        await new Promise((resolve) => canvas.addEventListener('webglcontextrestored', resolve));
    });
    assert.equal(countDifferences(before.shaded, await picture(page), 0), 0);

    await press('x');
    assert.equal((await pictures(page)).countChanged(() => true), 0);
});

test('the sky and a distant wall get no halo, and an outline stays antialiased', async (t) => {
    const materials = [GREY, { ...GREY, color: [0, 255, 0] }];
    const page = await openScripted(t, { welcome: { ...WELCOME, background: SKY, materials } });
    const facing = (id, material, corner, x, z) => ({ id, mesh: 0, material, map: [corner, x, z, [0, 1, 0]] });
    // A tilted green square stands just before a grey one, and both far before a wall on the right.
    const place = [
        facing(0, 0, [-1, 0, -1], [2, 0, 0], [0, 0, 2]),
        facing(1, 1, [-0.6, -0.3, -0.7], [1.3, 0, 0.2], [-0.2, 0, 1.3]),
        facing(2, 0, [0, 5, -9], [9, 0, 0], [0, 0, 18]),
    ];
    await page.show({ meshes: [square(0)], place });
    const { plain, shaded, countChanged } = await pictures(page);
    const halfSide = MIDDLE_Y / (5 * Math.tan(Math.PI / 9));
    const isAround = (x, y) => Math.max(Math.abs(x + 0.5 - MIDDLE_X), Math.abs(y + 0.5 - MIDDLE_Y)) > halfSide + 1;
    assert.equal(countChanged(isAround), 0);
    assert.ok(countChanged((x, y) => !isAround(x, y)) > 1000);

    // Only the grey has red, and it has as much green. So green less red is the green square's share of a pixel.
    const shareOf = ([red, green]) => green - red;
    const isEdge = (color, x, y) => !isAround(x, y) && color[0] > 60 && shareOf(color) > 40;
    const isDimmed = (color, x, y) => shareOf(colorAt(shaded, x, y)) < 0.93 * shareOf(color);
    const isSpared = (color, x, y) => colorAt(shaded, x, y)[0] > 0.95 * color[0];
    const edges = countPixels(plain, isEdge);
    assert.ok(edges > 100);
    for (const isWrong of [isDimmed, isSpared])
        assert.ok(countPixels(plain, (...pixel) => isEdge(...pixel) && isWrong(...pixel)) < edges / 20);
});

test('it starts on, is remembered, and leaves a ball, a floor to the horizon and a cut face alone', async (t) => {
    const nodes = [BALL, { plane: {}, translate: [0, 0, -6], material: 'green' }];
    const page = await openWorld(t, { nodes, options: { choices: { budget: '4000000' } } });
    assert.ok(await page.isChecked('#occlusion'));
    // Facets are not quite convex, which may cost a level or two of 255.
    const whole = await pictures(page);
    assert.equal(countDifferences(whole.plain, whole.shaded, 5), 0);

    await page.goto(`${page.server.url}?again#cut=plane:0.6,-0.8,0,0.3`);
    await finish(page);
    assert.ok(!(await page.isChecked('#occlusion')));
    const cut = await pictures(page);
    assert.ok(countDifferences(whole.plain, cut.plain, 16) > 1000);
    const isBall = (color) => color[0] > color[1];
    const darkened = (color, x, y) => isBall(color) && color[0] - colorAt(cut.shaded, x, y)[0] > 5;
    assert.equal(countPixels(cut.plain, darkened), 0);
});
