// The page in an emulated headset, against closed forms.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Room } from '../../client/web/room.js';
import { viewUniforms } from '../../client/web/uniforms.js';
import { finish, lastSent, openWorld, picture, SIZE, until } from './support/browser.js';
import { assertClose, assertDisc, countPixels, discRadius, hueOf, isLit } from './support/checks.js';
import { EMULATOR, EYE_GAP } from './support/emulator.js';
import { BALL, HOME } from './support/server.js';

const FAR = 1e7 + 0.3;
const far = (point) => point.map((value) => value + FAR);

/**
 * Asserts that each half of the picture shows a unit sphere as a 90 degree eye would. A ray meets
 * the sphere if it is within asin(1 / distance) of the centre, given as right, up and ahead of the head.
 */
function assertEyes(shown, [right, up, ahead]) {
    const [width, focal] = [shown.width / 2, shown.height / 2];
    const wrong = countPixels(shown, (color, x, y) => {
        const centre = [right + (x < width ? EYE_GAP : -EYE_GAP) / 2, up, ahead];
        const ray = [(x % width) + 0.5 - width / 2, focal - y - 0.5, focal];
        const along = ray.reduce((sum, value, i) => sum + value * centre[i], 0) / Math.hypot(...ray);
        const distance = Math.hypot(...centre);
        const beyond = focal * (Math.acos(Math.min(along / distance, 1)) - Math.asin(1 / distance));
        return beyond > 2 ? isLit(color) : beyond < -3 && hueOf(color) !== 'red';
    });
    assert.equal(wrong, 0, `${wrong} pixels disagree with the sphere`);
}

const sight = ({ eye, look }) => look.map((value, i) => (value - eye[i]) / 4);

test('a headset gets two correct eyes from one stream, far from the origin', async (t) => {
    // The green ball is hidden only if depth holds.
    const nodes = [
        { ...BALL, translate: far([0, 0, 0]) },
        { sphere: { radius: 0.9 }, material: 'green', translate: far([0, 0, 0]) },
    ];
    const camera = { ...HOME, eye: far([0, -4, 0]), look: far([0, 0, 0]) };
    const page = await openWorld(t, { nodes, camera, prepare: EMULATOR });
    const flat = { camera: lastSent(page, 'camera'), settings: lastSent(page, 'settings') };
    const reach = async (isThere) => {
        await until(() => isThere(lastSent(page, 'camera')));
        await finish(page);
        return lastSent(page, 'camera');
    };
    const push = (hand, x, y) =>
        page.evaluate((to) => window.device.controllers[to.hand].updateAxes('thumbstick', to.x, to.y), {
            hand,
            x,
            y,
        });

    await t.test('it starts at the camera, with a view that covers both eyes', async () => {
        await page.getByRole('button', { name: 'Enter VR' }).click();
        const { eye, up, fov, size } = await reach((sent) => sent.fov >= 90);
        const slope = Math.tan((fov * Math.PI) / 360);
        const across = (slope * size[0]) / size[1];
        assert.ok(across >= SIZE.width / 2 / SIZE.height);
        assertClose(eye, far([0, -4 - EYE_GAP / 2 / across, 0]), 0.01);
        assertClose(up, [0, 0, 1], 1e-6);
        assertClose(size[1] / slope, SIZE.height, 1);
        assertClose([lastSent(page, 'settings').fovea, lastSent(page, 'settings').slope], [8, 0.25], 0);
        assert.equal(page.sent.filter(({ type }) => type === 'hello').length, 1);
        assertEyes(await picture(page), [0, 0, 4]);
    });

    await t.test('the camera follows the head', async () => {
        const [sine, cosine] = [Math.sin(0.2), Math.cos(0.2)];
        await page.evaluate(() => {
            window.device.position.y += 0.5;
            window.device.quaternion.set(0, Math.sin(0.1), 0, Math.cos(0.1));
        });
        assertClose(sight(await reach(({ eye }) => eye[2] > FAR + 0.49)), [-sine, cosine, 0], 1e-5);
        assertEyes(await picture(page), [4 * sine, -0.5, 4 * cosine]);
    });

    await t.test('the right stick turns by one step, and the left travels where the head looks', async () => {
        await push('right', 1, 0);
        const heading = [Math.sin(Math.PI / 6 - 0.2), Math.cos(Math.PI / 6 - 0.2), 0];
        const before = await reach((sent) => sight(sent)[0] > 0);
        await push('left', 0, -1);
        await until(() => lastSent(page, 'camera').eye[1] > before.eye[1] + 0.2);
        const after = lastSent(page, 'camera');
        await push('left', 0, 0);
        assertClose(sight(after), heading, 1e-5);
        const moved = after.eye.map((value, i) => value - before.eye[i]);
        assertClose(
            moved,
            heading.map((value) => value * Math.hypot(...moved)),
            1e-4,
        );
    });

    await t.test('leaving restores the flat view and profile', async () => {
        await page.evaluate(() => window.device.activeSession.end());
        const { eye, look, size } = await reach(({ fov }) => fov === HOME.fov);
        assert.deepEqual([eye, look, size], [flat.camera.eye, flat.camera.look, flat.camera.size]);
        assert.deepEqual(lastSent(page, 'settings'), flat.settings);
        assertDisc(await picture(page), discRadius(1, 4, HOME.fov, SIZE.height));
    });
});

// The emulator's lenses are symmetric, and real ones are not.
test('an off-centre lens puts its edges at the edges of the screen, and inside the stream', () => {
    const [left, right, bottom, top] = [-1.4, 0.8, -1.2, 0.9];
    const pose = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    const [width, height] = [right - left, top - bottom];
    const projection = { 0: 2 / width, 5: 2 / height, 8: (right + left) / width, 9: (top + bottom) / height };
    const lens = { pose, projection, viewport: { x: 0, y: 0, width: 2200, height: 2100 } };
    const room = new Room(HOME, [0, 0, 1], pose);
    const { camera, aspect, offset } = room.eyeOf(lens);
    const { clip_from_view: clip, ray_from_screen: rays } = viewUniforms(camera, aspect, offset);
    for (const [corner, side] of [
        [[left, 1, bottom], -1],
        [[right, 1, top], 1],
    ]) {
        const row = (i) => corner.reduce((sum, value, j) => sum + value * clip[4 * j + i], 0);
        assertClose([row(0), row(1), row(3)], [side, side, 1], 1e-12);
        assertClose(
            [0, 1, 2].map((i) => side * (rays[i] + rays[3 + i]) + rays[6 + i]),
            corner,
            1e-12,
        );
    }
    // At 1,000 pixels to a unit of slope, the wider sides need 2,800 by 2,400.
    const { size } = room.viewOf(pose, [lens]);
    assertClose([size[0] / 2800, size[1] / 2400], [1.05, 1.05], 0.05);
});
