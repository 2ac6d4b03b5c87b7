// Opens the page in headless Chromium, which draws in software.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { decode } from '@msgpack/msgpack';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';

import { BALL, serve, writeWorld } from './server.js';

export const SIZE = { width: 320, height: 240 };
/** Only there to end a test that has hung. */
const PATIENCE_MS = 90_000;

const FLAGS = [
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--no-first-run',
];

function launch() {
    const folders = process.env.PATH.split(delimiter);
    const paths = ['chromium', 'chromium-browser'].flatMap((name) =>
        folders.map((folder) => join(folder, name)),
    );
    const executablePath = paths.find(existsSync);
    assert.ok(executablePath, 'chromium is not on PATH');
    // Playwright adds --no-sandbox unless it is told otherwise. Only root needs that.
    return chromium.launch({ executablePath, args: FLAGS, chromiumSandbox: process.getuid() !== 0 });
}

let launched;
after(async () => (await launched)?.close());

/** A software rasteriser is slow at occlusion, and its frame rate would make the budget a matter of chance. */
const PLAIN_CHOICES = { occlusion: 'off', budget: '4000000' };

function keepChoices(choices) {
    if (!location.protocol.startsWith('http')) return;
    for (const [key, value] of Object.entries(choices)) localStorage[`conicast.${key}`] ??= value;
}

/**
 * A blank page. The test fails if it throws or misuses WebGL. `page.sent` lists the messages that it sends.
 * `choices` are those that the panel remembers from an earlier visit. The other options are Playwright's.
 */
export async function newPage(t, { choices = PLAIN_CHOICES, ...options } = {}) {
    const browser = await (launched ??= launch());
    const page = await browser.newPage({ viewport: SIZE, ...options });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(keepChoices, choices);
    const faults = [];
    page.sent = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
        'console',
        (message) => /INVALID_|Content Security/.test(message.text()) && faults.push(message.text()),
    );
    page.on('websocket', (socket) =>
        socket.on('framesent', ({ payload }) => page.sent.push(decode(payload))),
    );
    t.after(() => page.close());
    page.assertNoFaults = () => assert.deepEqual(faults, []);
    return page;
}

export const lastSent = (page, type) => page.sent.findLast((message) => message.type === type);

export async function reachState(page, state) {
    await page.waitForFunction(
        (wanted) => document.getElementById('state')?.dataset.state === wanted,
        state,
        { polling: 20 },
    );
    page.assertNoFaults();
}

export const finish = (page) => reachState(page, 'finished');

/** Flips the panel's switch, and waits for the new picture. */
export async function switchOcclusion(page) {
    await page.$eval('#occlusion', (box) => box.click());
    await finish(page);
}

/** Waits for something on Node's side. */
export async function until(isDone) {
    for (const deadline = Date.now() + PATIENCE_MS; !(await isDone());) {
        assert.ok(Date.now() < deadline, `never came true: ${isDone}`);
        await new Promise((resolve) => setTimeout(resolve, 20));
    }
}

/** Serves a world, or the file at a path, and opens its finished view. */
export async function openWorld(t, { nodes = [BALL], camera, path, hash = '', prepare, options } = {}) {
    const server = await serve(t, path ?? writeWorld(t, nodes, camera));
    const page = await newPage(t, options);
    if (prepare) await page.addInitScript(prepare);
    await page.goto(server.url + hash);
    await finish(page);
    return Object.assign(page, { server });
}

/** What the canvas shows, without the panel. */
export async function picture(page) {
    const setOpacity = (value) =>
        document
            .querySelectorAll('.card, #labels, #sketch, #handles, #compass')
            .forEach((card) => (card.style.opacity = value));
    await page.evaluate(setOpacity, '0');
    const png = await page.screenshot({ caret: 'initial' });
    await page.evaluate(setOpacity, '');
    page.assertNoFaults();
    return PNG.sync.read(png);
}

/** The visitors' labels that show: each one's `name`, and the middle of its lower edge as `at`. */
export const labelsOf = (page) =>
    page.$$eval('#labels > :not([hidden])', (labels) =>
        labels.map((label) => {
            const { x, width, bottom } = label.getBoundingClientRect();
            return { name: label.textContent, at: [x + width / 2, bottom] };
        }),
    );

export const figure = async (page, id) => Number((await page.textContent(`#${id}`)).replace(/\D/g, ''));

/** For `prepare`: takes the path of browsers that lack EXT_clip_control. */
export function hideClipControl() {
    const { getExtension } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getExtension = function (name) {
        return name === 'EXT_clip_control' ? null : getExtension.call(this, name);
    };
}

/** For `prepare`: keeps in `frameCalls` how many draw calls each frame made. */
export function countDrawCalls() {
    const gl = WebGL2RenderingContext.prototype;
    let calls = 0;
    window.frameCalls = [];
    for (const name of Object.keys(gl).filter((key) => /^draw(Arrays|Elements|Range)/.test(key))) {
        const draw = gl[name];
        gl[name] = function (...parameters) {
            // A frame is drawn in one task, so its count is complete at the next microtask.
            if (calls++ === 0) {
                queueMicrotask(() => {
                    window.frameCalls.push(calls);
                    calls = 0;
                });
            }
            return draw.apply(this, parameters);
        };
    }
}
