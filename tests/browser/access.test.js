// The page at a server that has a view token and limits.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { acceptableSize } from '../../client/web/stream.js';
import { figure, finish, lastSent, newPage, reachState } from './support/browser.js';
import { BALL, serve, writeWorld } from './support/server.js';

const TOKEN = 'a+b &c=#%é/';

test('a guarded server', async (t) => {
    const { url } = await serve(t, writeWorld(t, [BALL]), 0, ['--view-token', TOKEN, '--max-viewers', '1']);
    const bare = url.split('#')[0];
    const first = await newPage(t);
    const second = await newPage(t);

    await t.test('tells a viewer with no token or a wrong one why, and sends no geometry', async () => {
        for (const [ending, reason] of [
            ['?token=guess', /token is wrong/],
            ['', /needs a view token/],
        ]) {
            await first.goto(bare + ending);
            await reachState(first, 'stopped');
            assert.match(await first.innerText('#notice'), reason);
            assert.equal(await figure(first, 'triangles'), 0);
        }
    });

    await t.test('lets in its printed link, whose token outlasts a move and a reload', async () => {
        await first.goto(url);
        await finish(first);
        await first.keyboard.press('w');
        await first.waitForURL(/eye=/);
        await first.reload();
        await finish(first);
        assert.equal(lastSent(first, 'hello').token, TOKEN);
        assert.ok((await figure(first, 'triangles')) > 0);
    });

    await t.test('tells the viewer past the limit why, and lets it in when there is room', async () => {
        await second.goto(`${bare}?token=${encodeURIComponent(TOKEN)}`);
        await second.getByText(/server is full/).waitFor();
        await first.close();
        await finish(second);
    });
});

test('the announced screen keeps its shape within the limits', () => {
    assert.deepEqual(acceptableSize([7680, 4320]), [7680, 4320]);
    assert.deepEqual(acceptableSize([32768, 1000]), [16384, 500]);
    assert.deepEqual(acceptableSize([16384, 16384]), [8366, 8366]); // the root of 70 million is 8,366.6
});
