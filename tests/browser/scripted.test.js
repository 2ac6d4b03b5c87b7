// The page against a scripted stream, which chooses exactly what it is sent.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
    figure,
    finish,
    hideClipControl,
    lastSent,
    picture,
    reachState,
    SIZE,
    until,
} from './support/browser.js';
import { assertClose, colorAt, countDifferences, countPixels, hueOf, isLit } from './support/checks.js';
import { openScripted, packBatch, square, WELCOME } from './support/script.js';

const HUES = ['red', 'green', 'blue'];
/** A pixel's width in the plane y = 0, from the home camera. */
const PIXEL = (2 * 5 * Math.tan(Math.PI / 9)) / SIZE.height;

/** Maps the unit square onto a square of the screen, in pixels, at a depth beyond the plane y = 0. */
function onScreen(left, top, size, beyond = 0) {
    const pixel = (PIXEL * (5 + beyond)) / 5;
    const corner = [(left - SIZE.width / 2) * pixel, beyond, (SIZE.height / 2 - top) * pixel];
    return [corner, [size * pixel, 0, 0], [0, 0, -size * pixel], [0, size * pixel, 0]];
}

test('the picture follows a long run of drops, replacements and reused ids', async (t) => {
    const page = await openScripted(t);
    const [columns, cells] = [16, 16 * 12];
    let seed = 1;
    const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
    // Ids far apart make the table grow. The meshes are never, sometimes and always worth instancing,
    // and the last ones are used once each and overflow a shared block.
    const idOf = (cell) => cell * 37;
    const cuts = [1, 6, 24, 200, 200, 200, 200];
    const held = new Map();
    await page.show({ meshes: cuts.map((count, id) => square(id, count)) });

    for (let round = 0; round < 10; round++) {
        const batch = { drop: [], place: [] };
        for (let cell = 0; cell < cells; cell++) {
            if (cell >= 40 * (round + 1) || random(2) === 0) continue;
            const mesh = cell < 4 ? 3 + cell : random(round % 4 === 3 ? 1 : 3);
            const map = onScreen(20 * (cell % columns), 20 * Math.floor(cell / columns), 16);
            if (held.has(cell) && random(3) === 0) {
                batch.drop.push(idOf(cell));
                held.delete(cell);
            } else {
                held.set(cell, { id: idOf(cell), mesh, material: random(3), map });
                batch.place.push(held.get(cell));
            }
        }
        await page.show(batch);

        const shown = await picture(page);
        for (let cell = 0; cell < cells; cell++) {
            const color = colorAt(shown, 20 * (cell % columns) + 8, 20 * Math.floor(cell / columns) + 8);
            assert.equal(
                hueOf(color),
                HUES[held.get(cell)?.material] ?? 'none',
                `round ${round}, cell ${cell}`,
            );
        }
        assert.equal(countPixels(shown, isLit), 16 * 16 * held.size);
        assert.equal(
            await figure(page, 'triangles'),
            [...held.values()].reduce((sum, { mesh }) => sum + 2 * cuts[mesh] ** 2, 0),
        );
    }
});

test('thousands of repeated meshes still take few draw calls', async (t) => {
    const page = await openScripted(t);
    const meshes = Array.from({ length: 2000 }, (_, id) => square(id, id < 120 ? 24 : 1));
    const place = Array.from({ length: 4000 }, (_, id) => {
        return { id, mesh: id >> 1, material: 0, map: onScreen(4 * (id % 80), 4 * Math.floor(id / 80), 4) };
    });
    await page.show({ meshes, place });
    assert.equal(countPixels(await picture(page), isLit), 4000 * 4 * 4);
    assert.ok((await figure(page, 'draw-calls')) < 120);
});

test('normals go through the inverse transpose, and both sides shade alike', async (t) => {
    const page = await openScripted(t);
    const [corner, x, y, z] = onScreen(100, 60, 120);
    const stretched = [corner, x, y, z.map((value) => 4 * value)];
    const mirrored = [corner, x, y, z.map((value) => -value)];
    // Stretching z by 4 takes the normal (1, 0, 4) to (1, 0, 1), and mirroring z takes (1, 0, -1) there.
    const meshes = [
        square(0, 1, [500, 0]),
        square(1, 1, [200, 0]),
        square(2, 1, [1000, 500]),
        square(3, 1, [-1000, 500]),
    ];
    await page.show({ meshes, place: [{ id: 0, mesh: 0, material: 0, map: [corner, x, y, z] }] });
    const expected = await picture(page);
    const differences = async (mesh, map) => {
        await page.show({ place: [{ id: 0, mesh, material: 0, map }] });
        return countDifferences(await picture(page), expected, 1);
    };
    assert.equal(await differences(1, stretched), 0);
    assert.equal(await differences(2, mirrored), 0);
    assert.equal(await differences(3, [corner, x, y, z]), 0);
    assert.equal(await differences(1, [corner, x, y, z]), 120 * 120);
});

for (const [path, prepare] of [
    ['clip control', undefined],
    ['written depth', hideClipControl],
]) {
    test(`with ${path}, depth parts surfaces a hundred-thousandth apart, near and far`, async (t) => {
        const page = await openScripted(t, { prepare });
        const place = [0, 1e3, 1e9].flatMap((beyond, i) => [
            { id: 3 * i, mesh: 0, material: 0, map: onScreen(100 * i, 50, 80, beyond + (5 + beyond) * 1e-5) },
            { id: 3 * i + 1, mesh: 0, material: 1, map: onScreen(100 * i, 50, 80, beyond) },
            {
                id: 3 * i + 2,
                mesh: 0,
                material: 2,
                map: onScreen(100 * i, 50, 80, beyond + (5 + beyond) * 1e-5),
            },
        ]);
        await page.show({ meshes: [square(0)], place });
        assert.equal(
            countPixels(await picture(page), (color) => hueOf(color) === 'green'),
            3 * 80 * 80,
        );
    });

    test(`with ${path}, a huge floor under the camera cuts a wall at the right row`, async (t) => {
        const page = await openScripted(t, { prepare });
        const floor = [
            [-15e3, -9e3, -40 * PIXEL],
            [3e4, 0, 0],
            [0, 3e4, 0],
            [0, 0, 3e4],
        ];
        const place = [
            { id: 0, mesh: 0, material: 1, map: floor },
            { id: 1, mesh: 0, material: 0, map: onScreen(60, 20, 200) },
        ];
        await page.show({ meshes: [square(0)], place });
        const wrong = countPixels(await picture(page), (color, x, y) => {
            const isWall = x >= 60 && x < 260 && y >= 20 && y < 160;
            const isOnBorder = [120, 121, 159, 160].includes(y);
            return !isOnBorder && hueOf(color) !== (isWall ? 'red' : y > 120 ? 'green' : 'none');
        });
        assert.equal(wrong, 0);
    });

    test(`with ${path}, the wireframe shows the front square's edges and hides those behind`, async (t) => {
        const page = await openScripted(t, { prepare });
        const front = { id: 0, mesh: 0, material: 0, map: onScreen(60.5, 20.5, 200) };
        await page.show({ meshes: [square(0, 2), square(1, 9)], place: [front] });
        await page.keyboard.press('x');
        await until(() => lastSent(page, 'camera').id === 2);
        await page.show({});
        const alone = await picture(page);
        const row = Array.from({ length: SIZE.width }, (_, x) => colorAt(alone, x, 50)[0]);
        const lines = row.flatMap((red, x) =>
            red > 110 && red >= row[x - 1] && red > row[x + 1] ? [x] : [],
        );
        // Three uprights, and between them the diagonals, 30 rows below their tops.
        assertClose(lines, [60, 130, 160, 230, 260], 1);

        await page.show({ place: [{ id: 1, mesh: 1, material: 1, map: onScreen(70, 30, 180, 0.01) }] });
        assert.equal(countDifferences(await picture(page), alone, 0), 0);
    });
}

test("the server's words are shown as text, and a final error stops reconnection", async (t) => {
    const markup = '<img src=x> & <b>bold</b>';
    const page = await openScripted(t, { welcome: { ...WELCOME, name: markup } });
    page.say({ type: 'weather', rain: true });
    page.say({ type: 'error', reason: markup });
    await reachState(page, 'stopped');
    assert.equal(await page.textContent('#title'), markup);
    assert.equal(await page.textContent('#notice-text'), markup);
    assert.equal(await page.locator('img, b').count(), 0);

    const hellos = () => page.sent.filter(({ type }) => type === 'hello').length;
    await page.waitForTimeout(700);
    assert.equal(hellos(), 1);
    await page.click('#retry');
    await reachState(page, 'refining');
    page.say({ type: 'error', reason: 'The server is full.', retry: true });
    await until(() => hellos() === 3);
});

test('a faulty batch is refused whole, with its cause', async (t) => {
    const page = await openScripted(t);
    const placement = { id: 0, mesh: 0, material: 0, map: onScreen(0, 0, 100) };
    await page.show({ meshes: [square(0)], place: [placement] });
    page.say({
        type: 'update',
        number: 2,
        camera: 1,
        batch: packBatch({ drop: [0], place: [{ ...placement, mesh: 9 }] }),
    });
    await reachState(page, 'stopped');
    assert.match(await page.textContent('#notice-text'), /mesh 9 is not held/);
    assert.equal(await figure(page, 'triangles'), 2);
});

test('updates are applied in order and acknowledged while no frames run, as in a background tab', async (t) => {
    const page = await openScripted(t);
    await page.show({ meshes: [square(0)] });
    await page.evaluate(() => {
        const request = window.requestAnimationFrame;
        const waiting = [];
        window.requestAnimationFrame = (callback) => waiting.push(callback);
        window.wake = () => {
            window.requestAnimationFrame = request;
            waiting.forEach((callback) => request(callback));
            return waiting.length;
        };
    });
    // The first takes much the longest to inflate.
    const place = (material) => [{ id: 0, mesh: 0, material, map: onScreen(0, 0, 100) }];
    const batches = [
        { meshes: [square(1, 200)], place: place(0) },
        { place: place(1) },
        { place: place(2) },
    ].map(packBatch);
    batches.forEach((batch, i) =>
        page.say({ type: 'update', number: 2 + i, camera: 1, finished: true, batch }),
    );
    await until(() => lastSent(page, 'ack').update === 4);
    assert.deepEqual(
        page.sent.flatMap(({ update }) => update ?? []),
        [1, 2, 3, 4],
    );

    assert.equal(await page.evaluate(() => window.wake()), 1);
    await finish(page);
    assert.equal(hueOf(colorAt(await picture(page), 50, 50)), 'blue');
});
