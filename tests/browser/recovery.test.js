// The page when things go wrong around it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { createServer } from 'node:https';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { figure, finish, lastSent, newPage, openWorld, picture, reachState, SIZE, until } from './support/browser.js';
import { assertDisc, colorAt, countDifferences, discRadius, hueOf } from './support/checks.js';
import { openScripted, packBatch, square } from './support/script.js';
import { BALL, HOME, resaveWorld, serve, writeWorld } from './support/server.js';

test('a lost context comes back with the same pixels', async (t) => {
    const page = await openWorld(t);
    const before = await picture(page);
    const context = await page.evaluateHandle(() => {
        return document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context');
    });
    await context.evaluate((extension) => extension.loseContext());
    await page.getByText('Graphics paused').waitFor();
    await context.evaluate((extension) => extension.restoreContext());
    await finish(page);
    assertDisc(before, discRadius(1, 5, HOME.fov, SIZE.height));
    assert.equal(countDifferences(await picture(page), before, 0), 0);
});

test('the picture and the camera outlast a restart of the server', async (t) => {
    const page = await openWorld(t, { hash: '#eye=0,-8,0' });
    const before = await picture(page);
    await page.server.stop();
    await reachState(page, 'reconnecting');
    assert.match(await page.innerText('#notice'), /Reconnecting/);
    await page.getByText('cannot be reached').waitFor();
    assert.equal(countDifferences(await picture(page), before, 0), 0);

    await serve(
        t,
        writeWorld(t, [{ sphere: { radius: 0.5 }, material: 'blue' }]),
        new URL(page.server.url).port,
    );
    await finish(page);
    const after = await picture(page);
    assertDisc(after, discRadius(0.5, 8, HOME.fov, SIZE.height));
    assertDisc(after, discRadius(0.5, 8, HOME.fov, SIZE.height), (color) => hueOf(color) === 'blue');
    assert.ok(await page.isHidden('#notice'));
});

/** Runs in the page. From `suspend()` no timer or frame runs, until `wake()`, which returns how many frames waited. */
function allowSuspending() {
    let waiting = null;
    for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame']) {
        const schedule = window[name];
        window[name] = (callback, ms) =>
            schedule((...words) => (waiting ? waiting.set(callback, name) : callback(...words)), ms);
    }
    window.suspend = () => (waiting = new Map());
    window.wake = () => {
        const due = [...waiting];
        waiting = null;
        for (const [callback] of due) callback(performance.now());
        return due.filter(([, name]) => name === 'requestAnimationFrame').length;
    };
}

test('a tab that is suspended past the idle limit keeps its connection, and wakes to the world as it is', async (t) => {
    const world = writeWorld(t, [BALL]);
    const { url } = await serve(t, world, 0, ['--ping-interval=1']);
    const page = await newPage(t);
    await page.addInitScript(allowSuspending);
    await page.goto(url);
    await finish(page);
    await page.evaluate(() => window.suspend());
    await sleep(4500); // a client that answers no ping is dropped after 3.75 intervals
    const said = page.sent.length;
    resaveWorld(world, { nodes: [{ sphere: { radius: 0.5 }, material: 'blue' }] });
    await until(() => page.sent.slice(said).some(({ type }) => type === 'ack'));
    assert.ok((await page.evaluate(() => window.wake())) <= 1);
    const isBlue = (color) => hueOf(color) === 'blue';
    await until(async () => isBlue(colorAt(await picture(page), SIZE.width / 2, SIZE.height / 2)));
    await finish(page);
    assertDisc(await picture(page), discRadius(0.5, 5, HOME.fov, SIZE.height));
    assert.equal(page.sent.filter(({ type }) => type === 'hello').length, 1);
});

test('a new connection is told the cut, the hidden materials and where the walker stands', async (t) => {
    const floor = { box: { size: [20, 20, 1] }, translate: [0, 0, -0.5], material: 'green' };
    const path = writeWorld(t, [BALL, floor]);
    const page = await openWorld(t, { path, hash: '#eye=3,-4,2&hide=red&cut=plane:1,0,0,8&mode=walk' });
    await until(() => lastSent(page, 'camera').eye[2] < 1.9);
    await finish(page);
    const inspection = lastSent(page, 'inspect');
    assert.deepEqual([inspection.hide, inspection.cut], [['red'], { plane: [1, 0, 0, 8] }]);
    await page.server.stop();
    await reachState(page, 'reconnecting');
    const { eye } = lastSent(page, 'camera');
    page.sent.length = 0;

    await serve(t, path, new URL(page.server.url).port);
    await finish(page);
    assert.deepEqual(lastSent(page, 'inspect'), inspection);
    const { from } = page.sent.find(({ type }) => type === 'walk');
    assert.ok(Math.hypot(from[0] - 3, from[1] + 4, from[2] - eye[2]) < 0.1, `it walks from ${from}`);
});

test('after a handover the old picture stays until the new one has as much to show', async (t) => {
    const page = await openScripted(t);
    const map = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, -1, 0]];
    const batchOf = (id, cuts) => ({ meshes: [square(id, cuts)], place: [{ id, mesh: id, material: id, map }] });
    await page.show(batchOf(0, 3));
    const before = await picture(page);
    page.sent.length = 0;
    page.say({ type: 'error', reason: 'this replica is stopping', retry: true });
    await until(() => lastSent(page, 'camera'));

    const camera = lastSent(page, 'camera').id;
    page.say({ type: 'update', number: 1, camera, finished: false, batch: packBatch(batchOf(1, 1)) });
    await until(() => lastSent(page, 'ack'));
    assert.equal(countDifferences(await picture(page), before, 0), 0);
    assert.equal(await figure(page, 'triangles'), 2 * 3 * 3);
    page.say({ type: 'update', number: 2, camera, finished: false, batch: packBatch(batchOf(2, 4)) });
    await until(async () => (await figure(page, 'triangles')) === 2 + 2 * 4 * 4);
});

test('a browser without WebGL2 is told so', async (t) => {
    const { url } = await serve(t, writeWorld(t, [BALL]));
    const page = await newPage(t);
    await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await page.goto(url);
    await reachState(page, 'stopped');
    assert.match(await page.innerText('#notice'), /WebGL2 is not available/);
});

/** Serves `url` over TLS under /lab/view, and refuses every other path. The stream's request goes on as if from a public name. */
async function startProxy(t, url) {
    const inner = (path) => path.match(/^\/lab\/view(?:\/|$)(.*)/)?.[1];
    const words = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=lab -keyout -';
    const pem = execFileSync('openssl', words.split(' '), { stdio: 'pipe' });
    const proxy = createServer({ key: pem, cert: pem }, async (request, response) => {
        if (inner(request.url) === undefined) return response.writeHead(404).end();
        const answer = await fetch(url + inner(request.url));
        response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') });
        response.end(Buffer.from(await answer.arrayBuffer()));
    });
    proxy.on('upgrade', ({ url: path, headers }, socket) => {
        socket.on('error', () => {}); // the page may close first
        const rewritten = { ...headers, host: new URL(url).host, origin: 'https://lab.example' };
        const forwarded = get(url + inner(path), { headers: rewritten });
        forwarded.on('response', ({ statusCode }) => socket.end(`HTTP/1.1 ${statusCode} Refused\r\n\r\n`));
        forwarded.on('error', () => socket.destroy());
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    t.after(() => proxy.close().closeAllConnections());
    return `127.0.0.1:${proxy.address().port}`;
}

test("under a TLS proxy's sub-path, with or without its last slash, every address keeps the prefix, and a refused origin is explained", async (t) => {
    const host = await startProxy(t, (await serve(t, writeWorld(t, [BALL]))).url);
    for (const path of ['lab/view/', 'lab/view']) {
        const page = await newPage(t, { ignoreHTTPSErrors: true });
        const opened = page.waitForEvent('websocket');
        await page.goto(`https://${host}/${path}`, { waitUntil: 'commit' });
        assert.equal((await opened).url(), `wss://${host}/lab/view/stream`);
        await page.getByText('--public-url').waitFor();
    }
});
