/**
 * Draws many placements of many meshes in a few calls, by copying each into a large block.
 * Copies are only ever appended. A removed one leaves a hole of empty triangles, and a block that
 * is largely holes is freed, its remaining copies being appended anew.
 */

import { VERTEX } from './batch.js';
import { Geometry } from './geometry.js';

/** @import { Mesh } from './batch.js' */
/** @import { Primitive } from './geometry.js' */

/** @typedef {{ placement: number, mesh: Mesh, block: Block, firstTriangle: number }} Copy */

/** Room for this many vertices and as many triangles, unless one mesh needs more. */
const BLOCK_SIZE = 2 ** 18;
const HOLES_ALLOWED = 0.4;

/** @param {Mesh} mesh */
const sizeOf = (mesh) => mesh.vertexCount + mesh.triangleCount;

class Block {
    /** @type {Set<Copy>} */
    copies = new Set();
    #vertexCount = 0;
    #triangleCount = 0;
    #holeSize = 0;
    /** Not yet sent to the GPU, as is the next. @type {Copy[]} */
    #added = [];
    /** @type {Copy[]} */
    #removed = [];
    #room;

    /** @param {WebGL2RenderingContext} gl @param {number} room @param {boolean} hasEdges */
    constructor(gl, room, hasEdges) {
        this.#room = room;
        this.geometry = new Geometry(gl, room, room, hasEdges);
    }

    get isWasteful() {
        return this.#holeSize > HOLES_ALLOWED * (this.#vertexCount + this.#triangleCount);
    }

    /** @param {Mesh} mesh */
    fits(mesh) {
        return (
            Math.max(this.#vertexCount + mesh.vertexCount, this.#triangleCount + mesh.triangleCount) <=
            this.#room
        );
    }

    /** @param {number} placement @param {Mesh} mesh */
    add(placement, mesh) {
        const copy = { placement, mesh, block: this, firstTriangle: this.#triangleCount };
        this.#vertexCount += mesh.vertexCount;
        this.#triangleCount += mesh.triangleCount;
        this.copies.add(copy);
        this.#added.push(copy);
        return copy;
    }

    /** @param {Copy} copy */
    remove(copy) {
        this.copies.delete(copy);
        this.#removed.push(copy);
        this.#holeSize += sizeOf(copy.mesh);
    }

    upload() {
        if (this.#added.length > 0) this.#uploadAdded();
        const holes = this.#removed.sort((a, b) => a.firstTriangle - b.firstTriangle);
        for (let i = 0; i < holes.length;) {
            const start = holes[i].firstTriangle;
            let end = start;
            while (holes[i]?.firstTriangle === end) end += holes[i++].mesh.triangleCount;
            this.geometry.writeTriangles(start, new Uint32Array(3 * (end - start)));
        }
        this.#added = [];
        this.#removed = [];
    }

    /** @param {Primitive} primitive */
    draw(primitive) {
        this.geometry.draw(primitive, this.#triangleCount);
    }

    #uploadAdded() {
        const vertexCount = this.#added.reduce((sum, { mesh }) => sum + mesh.vertexCount, 0);
        const firstVertex = this.#vertexCount - vertexCount;
        const { firstTriangle } = this.#added[0];
        const vertices = new Uint32Array(vertexCount * VERTEX.words);
        const indices = new Uint32Array(3 * (this.#triangleCount - firstTriangle));
        let vertex = 0;
        let index = 0;
        for (const { mesh, placement } of this.#added) {
            for (let i = 0; i < mesh.indices.length; i++)
                indices[index++] = firstVertex + vertex + mesh.indices[i];
            vertices.set(mesh.vertices, vertex * VERTEX.words);
            for (let i = 0; i < mesh.vertexCount; i++)
                vertices[vertex++ * VERTEX.words + VERTEX.placement] = placement;
        }
        this.geometry.writeVertices(firstVertex, vertices);
        this.geometry.writeTriangles(firstTriangle, indices);
    }
}

export class SharedBuffers {
    #gl;
    #hasEdges;
    /** @type {Block[]} */
    #blocks = [];
    /** By placement id. @type {Map<number, Copy>} */
    #copies = new Map();

    /** @param {WebGL2RenderingContext} gl @param {boolean} hasEdges */
    constructor(gl, hasEdges) {
        this.#gl = gl;
        this.#hasEdges = hasEdges;
    }

    /** The ids of those that have copies. */
    get placements() {
        return this.#copies.keys();
    }

    /** The mesh that is copied here for a placement, if any. @param {number} placement */
    meshOf(placement) {
        return this.#copies.get(placement)?.mesh;
    }

    /**
     * The placement must have no copy.
     * @param {number} placement
     * @param {Mesh} mesh
     */
    add(placement, mesh) {
        let block = this.#blocks.find((candidate) => candidate.fits(mesh));
        if (!block) {
            block = new Block(
                this.#gl,
                Math.max(BLOCK_SIZE, mesh.vertexCount, mesh.triangleCount),
                this.#hasEdges,
            );
            this.#blocks.push(block);
        }
        this.#copies.set(placement, block.add(placement, mesh));
    }

    /** Does nothing if it has no copy. @param {number} placement */
    remove(placement) {
        const copy = this.#copies.get(placement);
        copy?.block.remove(copy);
        this.#copies.delete(placement);
    }

    /** Brings the GPU up to date with `add` and `remove`. */
    upload() {
        const wasteful = this.#blocks.filter((block) => block.isWasteful);
        this.#blocks = this.#blocks.filter((block) => !block.isWasteful);
        for (const block of wasteful) {
            block.geometry.dispose();
            for (const { placement, mesh } of block.copies) this.add(placement, mesh);
        }
        for (const block of this.#blocks) block.upload();
    }

    /** Returns how many calls it took. @param {Primitive} primitive */
    draw(primitive) {
        for (const block of this.#blocks) block.draw(primitive);
        return this.#blocks.length;
    }

    dispose() {
        for (const block of this.#blocks) block.geometry.dispose();
    }
}
