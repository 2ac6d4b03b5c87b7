// Runs the real `conicast serve` for the length of a test.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const PROGRAM = resolve(ROOT, process.env.CONICAST_BIN ?? 'build/bin', 'conicast');

const PRIMARIES = { red: { color: '#e02020' }, green: { color: '#20e020' }, blue: { color: '#2020e0' } };
export const HOME = { eye: [0, -5, 0], look: [0, 0, 0], up: [0, 0, 1], fov: 40 };
export const BALL = { sphere: { radius: 1 }, material: 'red' };

/** Writes a world with z up, a black background and the materials red, green and blue. Returns its path. */
export function writeWorld(t, nodes, camera = HOME, clips = undefined) {
    const folder = mkdtempSync(join(tmpdir(), 'conicast-page-'));
    t.after(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'world.json');
    const world = {
        conicast: 1,
        name: 'Test world',
        up: [0, 0, 1],
        background: '#000000',
        materials: PRIMARIES,
    };
    writeFileSync(path, JSON.stringify({ ...world, camera, clips, nodes }));
    return path;
}

/** As many editors save. */
export function saveByRename(path, text) {
    writeFileSync(`${path}.new`, text);
    renameSync(`${path}.new`, path);
}

/** Saves a world from `writeWorld` with some of its keys replaced. Returns the new text. */
export function resaveWorld(path, changes) {
    const text = JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...changes });
    saveByRename(path, text);
    return text;
}

/** Resolves to `{url, stop}` once the world can stream. */
export async function serve(t, path, port = 0, more = []) {
    const options = ['serve', path, '--listen', `127.0.0.1:${port}`, '--workers', '1', ...more];
    const child = spawn(PROGRAM, options, { stdio: ['ignore', 'pipe', 'pipe'] });
    let log = '';
    child.stderr.on('data', (text) => (log += text));
    await once(child, 'spawn');
    const closed = once(child, 'close');
    const stop = async () => {
        child.kill();
        await closed;
    };
    t.after(stop);

    for await (const line of createInterface(child.stdout)) {
        const url = line.match(/http:\/\/\S+/)?.[0];
        if (!url) continue;
        while (!(await fetch(new URL('healthz', url))).ok) await sleep(50);
        return { url, stop };
    }
    await closed;
    throw new Error(`conicast ended without printing a URL: ${log}`);
}
