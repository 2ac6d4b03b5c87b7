// The triangle budget: its policy against simulated devices, and then the page.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Budget, FEWEST_TRIANGLES, MOST_TRIANGLES } from '../../client/web/budget.js';
import { figure, lastSent, until } from './support/browser.js';
import { openScripted, square } from './support/script.js';

/** A device that shows frames in whole periods of its display. */
const device = (hertz, msPerMillion) => (held) =>
    (Math.max(Math.ceil((held * msPerMillion * hertz) / 1e9), 1) * 1000) / hertz;

/** Draws without rest, with a server that fills the budget up to `wanted`. Returns each change of budget. */
function run(budget, seconds, frameMsOf, wanted = Infinity) {
    const changes = [];
    for (let ms = 0; ms < 1000 * seconds;) {
        const held = Math.min(budget.triangles, wanted);
        const frameMs = frameMsOf(held);
        ms += frameMs;
        if (budget.hear(frameMs, held)) changes.push({ ms, triangles: budget.triangles });
    }
    return changes;
}

const budgetsOf = (changes) => changes.map(({ triangles }) => triangles);

test('a device that keeps up, hitches now and then, or runs at 40 frames a second keeps its budget', () => {
    let frame = 0;
    for (const frameMsOf of [device(60, 4), device(144, 4), () => 25, () => (++frame % 10 ? 16.7 : 400)])
        assert.deepEqual(run(new Budget(), 60, frameMsOf), []);
});

test('a slow device soon gets what it can draw, and then seldom overshoots', () => {
    const budget = new Budget();
    const frameMsOf = device(60, 25); // 666,666 triangles fit in a period
    assert.deepEqual(budgetsOf(run(budget, 5, frameMsOf)), [2e6, 1e6, 5e5]);
    run(budget, 300, frameMsOf);
    let slowMs = 0;
    const changes = run(budget, 600, (held) => {
        if (held > 666_666) slowMs += frameMsOf(held);
        return frameMsOf(held);
    });
    assert.ok(slowMs < 6000, `${slowMs} ms of slow frames in ten minutes`);
    assert.ok(changes.length <= 12 && Math.min(...budgetsOf(changes)) > 666_666 / 1.25);
});

test('it lowers from what is held, and not below the floor', () => {
    assert.deepEqual(budgetsOf(run(new Budget(), 3, device(60, 50), 600_000)), [300_000]);
    assert.equal(Math.min(...budgetsOf(run(new Budget(), 600, device(60, 1000)))), FEWEST_TRIANGLES);
    assert.deepEqual(run(new Budget(), 60, () => 200, FEWEST_TRIANGLES), []);
});

test('with room again it rises slowly, up to the most allowed', () => {
    const budget = new Budget(1e6);
    run(budget, 4, device(60, 60));
    assert.equal(budget.triangles, 250_000);
    const changes = run(budget, 120, device(60, 1));
    assert.equal(budget.triangles, 1e6);
    changes.slice(1).forEach(({ ms, triangles }, i) => {
        assert.ok(triangles > changes[i].triangles && triangles <= 1.251 * changes[i].triangles);
        assert.ok(ms - changes[i].ms > 3900);
    });
});

test('a 30 Hz display gets its triangles back for good, but real overload still counts', () => {
    const budget = new Budget();
    assert.deepEqual(budgetsOf(run(budget, 600, device(30, 1))), [2e6, 1e6, MOST_TRIANGLES]);
    assert.deepEqual(budgetsOf(run(budget, 3, device(30, 15))), [2e6]);
    run(budget, 60, device(30, 1));
    assert.equal(budget.triangles, MOST_TRIANGLES);
    // Once the battery saver is off, 30 frames a second is slow again.
    run(budget, 2, device(60, 1));
    assert.deepEqual(budgetsOf(run(budget, 3, device(60, 8))), [2e6]);
});

test('frames after a rest, frames that upload, and frames still over the budget are not judged', () => {
    const budget = new Budget();
    for (let i = 0; i < 100; i++) assert.ok(!budget.hear(null, 3e6));
    for (let held = 2e5; held < 4e6; held *= 1.1) assert.ok(!budget.hear(500, held));
    run(budget, 1, device(60, 8));
    assert.equal(budget.triangles, 2e6);
    for (let i = 0; i < 100; i++) assert.ok(!budget.hear(100, 4e6));
});

/** For `prepare`: every frame of the browser's seems to take 100 ms. */
function slowFrames() {
    const request = requestAnimationFrame;
    let [realMs, seemingMs] = [0, 0];
    window.requestAnimationFrame = (callback) =>
        request((timeMs) => {
            if (timeMs !== realMs) [realMs, seemingMs] = [timeMs, seemingMs + 100];
            callback(seemingMs);
        });
}

test('the page lowers its budget when frames in a row are slow, unless one is chosen', async (t) => {
    const options = { choices: { occlusion: 'off' } };
    const page = await openScripted(t, { prepare: slowFrames, options });
    // Behind the eye, they are quick to draw.
    const map = [[0, -50, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]];
    await page.show({ meshes: [square(0, 225)], place: [{ id: 0, mesh: 0, material: 0, map }] });
    const budgets = () => page.sent.filter(({ type }) => type === 'settings').map(({ triangles }) => triangles);
    const redraw = (framesApart) =>
        page.evaluate(async (apart) => {
            for (let i = 0; i < 10; i++) {
                document.getElementById('home').click();
                for (let frame = 0; frame < apart; frame++) await new Promise(requestAnimationFrame);
            }
        }, framesApart);

    await redraw(2);
    assert.deepEqual(budgets(), [MOST_TRIANGLES]);
    await redraw(1);
    await until(() => budgets().length > 1);
    assert.equal(await figure(page, 'triangle-budget'), FEWEST_TRIANGLES);

    await page.$eval('[name=budget][value="250000"]', (choice) => choice.click());
    await redraw(1);
    await until(() => lastSent(page, 'settings').triangles === 250_000);
    assert.deepEqual(budgets(), [MOST_TRIANGLES, FEWEST_TRIANGLES, 250_000]);
    assert.equal(await figure(page, 'triangle-budget'), 250_000);
});
