// Assertions on numbers, and measures of screenshots.
import assert from 'node:assert/strict';

/** Compares numbers, or arrays of them. NaN is close to nothing. */
export function assertClose(actual, expected, tolerance) {
    const [got, wanted] = [[actual].flat(), [expected].flat()];
    const isClose =
        got.length === wanted.length && got.every((value, i) => Math.abs(value - wanted[i]) <= tolerance);
    assert.ok(isClose, `${got} is not within ${tolerance} of ${wanted}`);
}

export const colorAt = ({ data, width }, x, y) => [
    ...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3),
];

/** Tests give their worlds a black background, and every surface gets some light. */
export const isLit = (color) => Math.max(...color) > 8;

/** 'red', 'green' or 'blue', whichever clearly leads; else 'none'. */
export function hueOf(color) {
    const [most, next] = color.toSorted((a, b) => b - a);
    return most > next + 20 ? ['red', 'green', 'blue'][color.indexOf(most)] : 'none';
}

/** How many pixels pass `test(color, x, y)`. */
export function countPixels(picture, test) {
    let count = 0;
    for (let y = 0; y < picture.height; y++) {
        for (let x = 0; x < picture.width; x++) count += test(colorAt(picture, x, y), x, y) ? 1 : 0;
    }
    return count;
}

/** How many pixels differ by more than `levels` in some channel. */
export function countDifferences(a, b, levels) {
    return countPixels(a, (color, x, y) =>
        colorAt(b, x, y).some((value, i) => Math.abs(value - color[i]) > levels),
    );
}

/** The radius in pixels of a sphere straight ahead. */
export function discRadius(radius, distance, fov, height) {
    return (Math.tan(Math.asin(radius / distance)) / Math.tan((fov * Math.PI) / 360)) * (height / 2);
}

/** Asserts that the pixels that pass `test` are a centred disc, give or take the mesh's error and antialiasing. */
export function assertDisc(picture, radius, test = isLit) {
    const wrong = countPixels(picture, (color, x, y) => {
        const beyond = Math.hypot(x + 0.5 - picture.width / 2, y + 0.5 - picture.height / 2) - radius;
        return test(color) ? beyond > 1.75 : beyond < -1.75;
    });
    assert.equal(wrong, 0, `${wrong} pixels disagree with a disc of radius ${radius}`);
}
