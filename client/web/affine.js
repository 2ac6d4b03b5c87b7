/** Affine maps as twelve doubles: T, X, Y and Z. These run for each frame at display rate, so none allocates. */

export const identity = () => Float64Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);

/**
 * Sets `out` to translation * rotation * scale. The quaternion may have any length.
 * @type {(out: Float64Array, translation: number[], quaternion: number[], scale: number[]) => void}
 */
export function compose(out, translation, quaternion, scale) {
    const x = quaternion[0];
    const y = quaternion[1];
    const z = quaternion[2];
    const w = quaternion[3];
    const twice = 2 / (x * x + y * y + z * z + w * w || 1);
    for (let row = 0; row < 3; row++) out[row] = translation[row];
    out[3] = scale[0] * (1 - twice * (y * y + z * z));
    out[4] = scale[0] * twice * (x * y + z * w);
    out[5] = scale[0] * twice * (x * z - y * w);
    out[6] = scale[1] * twice * (x * y - z * w);
    out[7] = scale[1] * (1 - twice * (x * x + z * z));
    out[8] = scale[1] * twice * (y * z + x * w);
    out[9] = scale[2] * twice * (x * z + y * w);
    out[10] = scale[2] * twice * (y * z - x * w);
    out[11] = scale[2] * (1 - twice * (x * x + y * y));
}

/** Replaces `map` by outer * map. @param {Float64Array} outer @param {Float64Array} map */
export function carry(outer, map) {
    for (let at = 0; at < 12; at += 3) {
        const x = map[at];
        const y = map[at + 1];
        const z = map[at + 2];
        for (let row = 0; row < 3; row++)
            map[at + row] = outer[3 + row] * x + outer[6 + row] * y + outer[9 + row] * z;
    }
    for (let row = 0; row < 3; row++) map[row] += outer[row];
}

/**
 * The determinant with one axis (0 to 2) replaced by (x, y, z), as in Cramer's rule.
 * @type {(map: Float64Array, axis: number, x: number, y: number, z: number) => number}
 */
export function volumeWith(map, axis, x, y, z) {
    const a = 3 + 3 * ((axis + 1) % 3);
    const b = 3 + 3 * ((axis + 2) % 3);
    return (
        x * (map[a + 1] * map[b + 2] - map[a + 2] * map[b + 1]) +
        y * (map[a + 2] * map[b] - map[a] * map[b + 2]) +
        z * (map[a] * map[b + 1] - map[a + 1] * map[b])
    );
}

/** @param {Float64Array} map */
export const determinant = (map) => volumeWith(map, 0, map[3], map[4], map[5]);
