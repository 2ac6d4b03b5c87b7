// conicast-view against the page, and against a server that goes away or refuses.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';

import { openWorld, picture, SIZE, switchOcclusion, until } from './support/browser.js';
import { assertDisc, colorAt, countDifferences, countPixels, discRadius, hueOf, isLit } from './support/checks.js';
import { BALL, resaveWorld, ROOT, saveByRename, serve, writeWorld } from './support/server.js';

const PROGRAM = resolve(ROOT, process.env.CONICAST_BIN ?? 'build/bin', 'conicast-view');
const DEMO = join(ROOT, 'examples/courtyard.yaml');

/** Starts the viewer with no display. `log` gathers its standard error, and `status` awaits its end. */
function start(t, options, { hasOcclusion, ...env } = {}) {
    const usual = ['--size', `${SIZE.width}x${SIZE.height}`, ...(hasOcclusion ? [] : ['--no-occlusion'])];
    const child = spawn(PROGRAM, [...options, ...usual], {
        stdio: ['ignore', 'ignore', 'pipe'],
        env: { PATH: process.env.PATH, MESA_SHADER_CACHE_DISABLE: 'true', ...env },
    });
    const viewer = { log: '', status: once(child, 'close').then(([status]) => status) };
    child.stderr.on('data', (text) => (viewer.log += text));
    t.after(() => child.kill());
    return viewer;
}

function picturePath(t) {
    const folder = mkdtempSync(join(tmpdir(), 'conicast-view-'));
    t.after(() => rmSync(folder, { recursive: true }));
    return join(folder, 'view.png');
}

async function screenshot(t, options, env) {
    const path = picturePath(t);
    const viewer = start(t, [...options, '--screenshot', path], env);
    assert.equal(await viewer.status, 0, viewer.log);
    return PNG.sync.read(readFileSync(path));
}

async function assertFails(t, url, reason, path = picturePath(t)) {
    const viewer = start(t, [url, '--screenshot', path]);
    assert.equal(await viewer.status, 1);
    assert.match(viewer.log, /^conicast-view: .*\n$/);
    assert.match(viewer.log, reason);
    assert.ok(!existsSync(path));
}

/** Two rasterisers may place their samples differently, which shows along edges and nowhere else. */
function assertAlike(t, native, page) {
    assert.deepEqual([native.width, native.height], [page.width, page.height]);
    const pixels = page.width * page.height;
    const mean = page.data.reduce((sum, value, i) => sum + Math.abs(value - native.data[i]), 0) / (3 * pixels);
    const share = countDifferences(native, page, 16) / pixels;
    const result = `mean difference ${mean.toFixed(3)} of 255; ${(100 * share).toFixed(3)}% of pixels over 16`;
    t.diagnostic(result);
    assert.ok(mean < 1 && share < 0.03, result);
}

test('a screenshot of the demo has the pixels of the page, ambient occlusion included', async (t) => {
    const page = await openWorld(t, { path: DEMO, hash: '#time=0' });
    await switchOcclusion(page);
    const native = await screenshot(t, [`${page.server.url}#time=0`], { hasOcclusion: true });
    assertAlike(t, native, await picture(page));
});

test("so has a link's view from just above a floor, with clip control and without", async (t) => {
    const nodes = [BALL, { plane: {}, translate: [0, 0, -0.5], material: 'green' }];
    const hash = '#eye=3,-2,-0.2&look=0,0,0.1&fov=60';
    const page = await openWorld(t, { nodes, hash });
    const expected = await picture(page);
    for (const env of [{}, { MESA_EXTENSION_OVERRIDE: '-GL_EXT_clip_control' }])
        assertAlike(t, await screenshot(t, [page.server.url + hash], env), expected);
});

test('view meshes and the wireframe give a disc of the closed-form radius', async (t) => {
    const { url } = await serve(t, writeWorld(t, [BALL]));
    const shaded = await screenshot(t, [`${url}#eye=0,-4,0`, '--mesh', 'view']);
    const wireframe = await screenshot(t, [`${url}#eye=0,-4,0`, '--wireframe']);
    for (const shown of [shaded, wireframe]) assertDisc(shown, discRadius(1, 4, 40, SIZE.height));
    assert.ok(countDifferences(shaded, wireframe, 32) > 5000);
});

test('a cut leaves a disc of the closed-form radius, and a hidden ball nothing', async (t) => {
    const blue = { sphere: { radius: 0.25 }, translate: [0, -2, 0], material: 'blue' };
    const { url } = await serve(t, writeWorld(t, [BALL, blue]));
    const view = `${url}#eye=0,-4,0`;
    const isRed = (color) => hueOf(color) === 'red';
    // Both cuts leave the cap beyond y = 0.6, whose rim has the radius 0.8 and is 4.6 from the eye.
    const rim = (0.8 / 4.6 / Math.tan(Math.PI / 9)) * (SIZE.height / 2);
    for (const cut of ['plane:0,-1,0,-0.6', `sphere:0,-4,0,${Math.hypot(4.6, 0.8)}`]) {
        assertDisc(await screenshot(t, [view, '--cut', cut]), rim, isRed);
    }
    assertDisc(await screenshot(t, [view, '--hide', 'blue']), discRadius(1, 4, 40, SIZE.height), isRed);

    const misspelt = start(t, [view, '--hide', 'bleu', '--screenshot', picturePath(t)]);
    assert.equal(await misspelt.status, 1);
    assert.match(misspelt.log, /no material "bleu"; did you mean "blue"/);
});

test("the world's cut holds unless --cut is given", async (t) => {
    const path = writeWorld(t, [BALL]);
    const world = JSON.parse(readFileSync(path, 'utf8'));
    writeFileSync(path, JSON.stringify({ ...world, cut: { box: [-2, -2, -2, 2, 2, 2] } }));
    const view = `${(await serve(t, path)).url}#eye=0,-4,0`;
    assert.equal(countPixels(await screenshot(t, [view]), isLit), 0);
    assertDisc(await screenshot(t, [view, '--cut', 'none']), discRadius(1, 4, 40, SIZE.height));
});

test('a screenshot that cannot be made gets one line', async (t) => {
    const { url, stop } = await serve(t, writeWorld(t, [BALL]));
    await assertFails(t, `${url}elsewhere/`, /no conicast stream/);
    await assertFails(t, `${url}#eye=1,2`, /camera gives no view/);
    await assertFails(t, url, /cannot write/, join(picturePath(t), 'view.png'));
    await stop();
    await assertFails(t, url, /cannot connect/);
});

test("the URL's token is sent, and without it the server's reason is shown", async (t) => {
    process.env.CONICAST_VIEW_TOKEN = 'sesame';
    t.after(() => delete process.env.CONICAST_VIEW_TOKEN);
    const { origin } = new URL((await serve(t, writeWorld(t, [BALL]))).url);
    const shown = await screenshot(t, [`${origin}/#token=sesame&eye=0,-4,0`]);
    assertDisc(shown, discRadius(1, 4, 40, SIZE.height));
    await assertFails(t, `${origin}/#token=barley`, /the server said: .*token/);
});

test('the window reconnects to a server that comes back', async (t) => {
    const world = writeWorld(t, [BALL]);
    const { url, stop } = await serve(t, world);
    const viewer = start(t, [url], { SDL_VIDEODRIVER: 'offscreen' });
    await until(() => viewer.log.endsWith(': connected\n'));
    await stop();
    await until(() => viewer.log.includes(': reconnecting: cannot connect'));
    await serve(t, world, new URL(url).port);
    await until(() => viewer.log.endsWith(': connected\n'));
});

test('the window outlasts a save, and prints the error in a broken one', async (t) => {
    const world = writeWorld(t, [BALL]);
    const { url } = await serve(t, world);
    const viewer = start(t, [url], { SDL_VIDEODRIVER: 'offscreen' });
    await until(() => viewer.log.endsWith(': connected\n'));
    const good = resaveWorld(world, { nodes: [{ sphere: { radius: 0.5 }, material: 'blue' }] });
    await until(async () => countPixels(await screenshot(t, [url]), (color) => hueOf(color) === 'blue') > 0);
    saveByRename(world, good.replace('"sphere"', '"spere"'));
    await until(() => /says: .*spere/.test(viewer.log));
    assert.doesNotMatch(viewer.log, /reconnecting|disconnected/);
});

test("the viewer starts with the world's `hide`, and an empty --hide shows all", async (t) => {
    const path = writeWorld(t, [BALL, { sphere: { radius: 0.5 }, material: 'green' }]);
    resaveWorld(path, { hide: ['red'] });
    const { url } = await serve(t, path);
    const hueWith = async (options) => {
        const shown = await screenshot(t, [url, ...options]);
        return hueOf(colorAt(shown, shown.width / 2, shown.height / 2));
    };
    assert.equal(await hueWith([]), 'green');
    assert.equal(await hueWith(['--hide', '']), 'red');
});
