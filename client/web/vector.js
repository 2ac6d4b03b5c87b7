/** Three-vectors in doubles. No function changes its arguments. */

/** @typedef {[number, number, number]} Vector */

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vector, times: number) => Vector} */
export const scale = (a, times) => [a[0] * times, a[1] * times, a[2] * times];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
    a[1] * b[2] - a[2] * b[1],
    a[2] * b[0] - a[0] * b[2],
    a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vector) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** The zero vector stays as it is. @type {(a: Vector) => Vector} */
export const unit = (a) => scale(a, 1 / (length(a) || 1));

/** @type {(a: Vector, unitAxis: Vector, radians: number) => Vector} */
export function rotate(a, unitAxis, radians) {
    const along = scale(unitAxis, dot(a, unitAxis));
    return add(add(along, subtract(a, along), Math.cos(radians)), cross(unitAxis, a), Math.sin(radians));
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
