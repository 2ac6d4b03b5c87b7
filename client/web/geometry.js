/** Vertices and triangles on the GPU that one call can draw, with their edges if a wireframe needs them. */

import { VERTEX } from './batch.js';

/** @typedef {'faces' | 'edges'} Primitive */

const VERTEX_BYTES = 4 * VERTEX.words;
const PLACEMENT_ATTRIBUTE = 3;

/** @param {Uint32Array} triangles */
function edgesOf(triangles) {
    const edges = new Uint32Array(2 * triangles.length);
    for (let i = 0, at = 0; i < triangles.length; i += 3, at += 6) {
        edges[at] = edges[at + 5] = triangles[i];
        edges[at + 1] = edges[at + 2] = triangles[i + 1];
        edges[at + 3] = edges[at + 4] = triangles[i + 2];
    }
    return edges;
}

export class Geometry {
    #gl;
    #array;
    #vertices;
    #faces;
    #edges;
    /** @type {WebGLBuffer | null} */
    #instances = null;
    #instanceCount = 0;

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {number} vertexCount
     * @param {number} triangleCount How many there is room for.
     * @param {boolean} hasEdges
     */
    constructor(gl, vertexCount, triangleCount, hasEdges) {
        this.#gl = gl;
        this.#array = gl.createVertexArray();
        gl.bindVertexArray(this.#array);
        this.#vertices = this.#allocate(gl.ARRAY_BUFFER, vertexCount * VERTEX_BYTES);
        this.#faces = this.#allocate(gl.ELEMENT_ARRAY_BUFFER, triangleCount * 12);
        this.#edges = hasEdges ? this.#allocate(gl.ELEMENT_ARRAY_BUFFER, triangleCount * 24) : null;
        gl.vertexAttribPointer(0, 3, gl.FLOAT, false, VERTEX_BYTES, 0);
        gl.vertexAttribPointer(1, 2, gl.SHORT, true, VERTEX_BYTES, 4 * VERTEX.normal);
        gl.vertexAttribIPointer(2, 1, gl.UNSIGNED_INT, VERTEX_BYTES, 4 * VERTEX.material);
        gl.vertexAttribIPointer(PLACEMENT_ATTRIBUTE, 1, gl.UNSIGNED_INT, VERTEX_BYTES, 4 * VERTEX.placement);
        for (let attribute = 0; attribute <= PLACEMENT_ATTRIBUTE; attribute++)
            gl.enableVertexAttribArray(attribute);
    }

    /** @param {number} firstVertex @param {Uint32Array} vertices */
    writeVertices(firstVertex, vertices) {
        const gl = this.#gl;
        gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertices);
        gl.bufferSubData(gl.ARRAY_BUFFER, firstVertex * VERTEX_BYTES, vertices);
    }

    /** @param {number} firstTriangle @param {Uint32Array} indices */
    writeTriangles(firstTriangle, indices) {
        const gl = this.#gl;
        this.#bind('faces');
        gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, firstTriangle * 12, indices);
        if (!this.#edges) return;
        this.#bind('edges');
        gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, firstTriangle * 24, edgesOf(indices));
    }

    /**
     * From now on it is drawn once for each of these, whatever its vertices say.
     * @param {number[]} placements
     */
    setInstances(placements) {
        const gl = this.#gl;
        this.#instances ??= gl.createBuffer();
        this.#instanceCount = placements.length;
        gl.bindVertexArray(this.#array);
        gl.bindBuffer(gl.ARRAY_BUFFER, this.#instances);
        gl.bufferData(gl.ARRAY_BUFFER, new Uint32Array(placements), gl.DYNAMIC_DRAW);
        gl.vertexAttribIPointer(PLACEMENT_ATTRIBUTE, 1, gl.UNSIGNED_INT, 0, 0);
        gl.vertexAttribDivisor(PLACEMENT_ATTRIBUTE, 1);
    }

    /** @param {Primitive} primitive @param {number} triangleCount */
    draw(primitive, triangleCount) {
        const gl = this.#gl;
        const [mode, count] =
            primitive === 'faces' ? [gl.TRIANGLES, 3 * triangleCount] : [gl.LINES, 6 * triangleCount];
        this.#bind(primitive);
        if (this.#instances) gl.drawElementsInstanced(mode, count, gl.UNSIGNED_INT, 0, this.#instanceCount);
        else gl.drawElements(mode, count, gl.UNSIGNED_INT, 0);
    }

    dispose() {
        this.#gl.deleteVertexArray(this.#array);
        for (const buffer of [this.#vertices, this.#faces, this.#edges, this.#instances])
            this.#gl.deleteBuffer(buffer);
    }

    /** @param {Primitive} primitive */
    #bind(primitive) {
        this.#gl.bindVertexArray(this.#array);
        this.#gl.bindBuffer(this.#gl.ELEMENT_ARRAY_BUFFER, primitive === 'faces' ? this.#faces : this.#edges);
    }

    /** @param {number} target @param {number} sizeBytes */
    #allocate(target, sizeBytes) {
        const buffer = this.#gl.createBuffer();
        this.#gl.bindBuffer(target, buffer);
        this.#gl.bufferData(target, sizeBytes, this.#gl.DYNAMIC_DRAW);
        return buffer;
    }
}
