/**
 * Cuts up triangles that dwarf the view, such as a floor seen from just above it, into pieces that
 * shrink towards the eye. Some rasterisers snap a triangle's corners to the screen before they clip
 * it. With all three corners on the horizon, its depth then comes out far from true.
 */

import { VERTEX } from './batch.js';
import { TABLE } from './held.js';
import { add, length, scale, subtract } from './vector.js';

/** @import { Mesh } from './batch.js' */
/** @import { Camera } from './camera.js' */
/** @import { Vector } from './vector.js' */

/** Edges up to this many times the distance to `look` are left alone. */
const LONGEST_EDGE = 16;
/** In one update, so that a forest of long thin triangles cannot stall the page. */
const MOST_CUTS = 2 ** 13;

/** One placed mesh as it is being cut. */
class Cutter {
    /** The vertices that cuts have made, word by word. @type {number[]} */
    #words = [];
    /** @type {Map<number, number>} */
    #middles = new Map();
    #mesh;
    #points;
    #longest;

    /**
     * @param {Mesh} mesh
     * @param {Vector[]} points Its vertices as seen from the eye.
     * @param {number} longest
     */
    constructor(mesh, points, longest) {
        this.#mesh = mesh;
        this.#points = points;
        this.#longest = longest;
    }

    /** The mesh itself if nothing needs cutting. @param {number} mostCuts @returns {Mesh} */
    cut(mostCuts) {
        const waiting = Array.from(this.#mesh.indices);
        const indices = [];
        while (waiting.length > 0) {
            const corners = waiting.splice(-3);
            const excess = corners.map((corner, i) => this.#excess(corner, corners[(i + 1) % 3]));
            const worst = excess.indexOf(Math.max(...excess));
            if (excess[worst] > 0 && this.#middles.size < mostCuts) {
                const [a, b, c] = [0, 1, 2].map((i) => corners[(worst + i) % 3]);
                const middle = this.#middle(a, b);
                waiting.push(a, middle, c, middle, b, c);
            } else {
                indices.push(...corners);
            }
        }
        if (this.#middles.size === 0) return this.#mesh;
        const vertices = new Uint32Array(this.#points.length * VERTEX.words);
        vertices.set(this.#mesh.vertices);
        vertices.set(this.#words, this.#mesh.vertices.length);
        const counts = { vertexCount: this.#points.length, triangleCount: indices.length / 3 };
        return { ...this.#mesh, ...counts, vertices, indices: new Uint32Array(indices) };
    }

    /**
     * An edge's length if it must be cut, and else 0. Nothing but the edge decides, so the triangles
     * on its two sides agree and no crack opens.
     * @param {number} a
     * @param {number} b
     */
    #excess(a, b) {
        const [from, to] = [this.#points[a], this.#points[b]];
        const span = length(subtract(to, from));
        return span > this.#longest && span > length(add(from, to)) / 2 ? span : 0;
    }

    /** @param {number} a @param {number} b */
    #middle(a, b) {
        const key = Math.min(a, b) * 2 ** 26 + Math.max(a, b);
        if (!this.#middles.has(key)) {
            this.#middles.set(key, this.#points.push(scale(add(this.#points[a], this.#points[b]), 0.5)) - 1);
            this.#words.push(...blend(this.#vertex(a), this.#vertex(b)));
        }
        return /** @type {number} */ (this.#middles.get(key));
    }

    /** A copy of its words. @param {number} number */
    #vertex(number) {
        const made = number - this.#mesh.vertexCount;
        const [words, index] = made < 0 ? [this.#mesh.vertices, number] : [this.#words, made];
        return new Uint32Array(words.slice(index * VERTEX.words, (index + 1) * VERTEX.words));
    }
}

/** Moves vertex `a` half way to `b`, and returns it. @param {Uint32Array} a @param {Uint32Array} b */
function blend(a, b) {
    const [position, other] = [a, b].map(({ buffer }) => new Float32Array(buffer, 0, 3));
    position.set(position.map((value, i) => (value + other[i]) / 2));
    const [normal, next] = [a, b].map(({ buffer }) => new Int16Array(buffer, 4 * VERTEX.normal, 2));
    // Normals that lie across a fold of the octahedron have no meaningful mean.
    if (normal.every((value, i) => Math.abs(value - next[i]) < 2 ** 13)) {
        normal.set(normal.map((value, i) => (value + next[i]) / 2));
    }
    return a;
}

/** The grading for one viewpoint, which serves all cameras near it. */
export class Grading {
    #eye;
    #longest;
    #cutsLeft = MOST_CUTS;

    /** @param {Camera} camera */
    constructor({ eye, look }) {
        this.#eye = eye;
        this.#longest = LONGEST_EDGE * length(subtract(look, eye));
    }

    /** Whether it will do in place of another. @param {Grading} other */
    serves(other) {
        const hasMoved = length(subtract(other.#eye, this.#eye)) > this.#longest / 4;
        return !hasMoved && Math.abs(Math.log2(other.#longest / this.#longest)) < 1;
    }

    /**
     * What to draw for a placement: nearly always the mesh itself.
     * @param {Mesh} mesh
     * @param {Float32Array} table
     * @param {number} placement
     */
    grade(mesh, table, placement) {
        const at = placement * TABLE.floats;
        let squares = 0;
        for (let i = 4; i < TABLE.floats; i++) squares += i % 4 === 3 ? 0 : table[at + i] ** 2;
        const stretch = Math.sqrt(squares);
        if (mesh.longestEdge * stretch <= this.#longest || this.#cutsLeft <= 0) return mesh;

        /** @type {(first: number, stride: number) => Vector} */
        const read = (first, stride) => [
            table[at + first],
            table[at + first + stride],
            table[at + first + 2 * stride],
        ];
        const anchor = add(subtract(read(0, 1), this.#eye), read(7, 4));
        if (length(anchor) > (mesh.radius + mesh.longestEdge) * stretch) return mesh;

        const [x, y, z] = [read(4, 1), read(8, 1), read(12, 1)];
        const floats = new Float32Array(mesh.vertices.buffer);
        const points = Array.from({ length: mesh.vertexCount }, (_, i) => {
            const start = i * VERTEX.words;
            return add(add(add(anchor, x, floats[start]), y, floats[start + 1]), z, floats[start + 2]);
        });
        const graded = new Cutter(mesh, points, this.#longest).cut(this.#cutsLeft);
        this.#cutsLeft -= graded.vertexCount - mesh.vertexCount;
        return graded;
    }
}
