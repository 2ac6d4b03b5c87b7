/** Lays out posed frames as shaders/surface.vert reads them. */

import { determinant, volumeWith } from './affine.js';
import { doubled } from './held.js';

/** @import { Frame, Frames } from './frames.js' */
/** @import { Vector } from './vector.js' */

export const FRAME_TABLE = Object.freeze({ floats: 20, perRow: 256 });

/** The volume of a frame's axes, as a share of a cube's, below which a distant pivot would cost precision. */
const LEAST_ROUNDNESS = 0.01;
const FARTHEST_PIVOT = 1e30;

export class FrameTable {
    /** Whole rows of the texture. It is replaced when it grows. */
    floats = new Float32Array(FRAME_TABLE.floats * FRAME_TABLE.perRow);

    /** @param {Frames} frames @param {Vector} eye */
    write(frames, eye) {
        frames.byId.forEach((frame, id) => {
            const at = id * FRAME_TABLE.floats;
            while (at >= this.floats.length) this.floats = doubled(this.floats);
            this.#writePivot(at + 16, frame.matrix, eye);
            this.#writeMap(at, frame);
        });
    }

    /** @param {number} at @param {Float64Array} matrix @param {Vector} eye */
    #writePivot(at, matrix, eye) {
        let squares = 0;
        for (let i = 3; i < 12; i++) squares += (matrix[i] * matrix[i]) / 3;
        const volume = determinant(matrix);
        const isRound = Math.abs(volume) > LEAST_ROUNDNESS * squares * Math.sqrt(squares);
        for (let axis = 0; axis < 3; axis++) {
            const along =
                volumeWith(matrix, axis, eye[0] - matrix[0], eye[1] - matrix[1], eye[2] - matrix[2]) / volume;
            this.floats[at + axis] = isRound && Math.abs(along) < FARTHEST_PIVOT ? along : 0;
        }
    }

    /** The pivot is read back, so that what is mapped is the rounded one. @param {number} at @param {Frame} frame */
    #writeMap(at, { matrix, isFlat }) {
        const { floats } = this;
        for (let row = 0; row < 3; row++) {
            let mapped = 0;
            for (let axis = 0; axis < 3; axis++) {
                const value = matrix[3 + 3 * axis + row];
                floats[at + 4 + 4 * axis + row] = value;
                mapped += value * floats[at + 16 + axis];
            }
            mapped += matrix[row];
            floats[at + row] = mapped;
            floats[at + 7 + 4 * row] = mapped - Math.fround(mapped);
        }
        floats[at + 3] = isFlat ? 0 : 1;
    }
}
