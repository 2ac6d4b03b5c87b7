/** The textures in which shaders/surface.vert looks up placements and materials. */

import { TABLE } from './held.js';

/** @import { Material } from './messages.js' */

export const TEXTURE_UNITS = Object.freeze({ placements: 0, materials: 1 });
const TEXELS_PER_PLACEMENT = TABLE.floats / 4;
const ROW_TEXELS = TABLE.perRow * TEXELS_PER_PLACEMENT;

export class Tables {
    #gl;
    #materials;
    /** @type {WebGLTexture | null} */
    #placements = null;
    #rows = 0;

    /**
     * The textures stay bound to their units.
     * @param {WebGL2RenderingContext} gl
     * @param {Material[]} materials
     */
    constructor(gl, materials) {
        this.#gl = gl;
        const rows = Math.ceil((2 * materials.length) / ROW_TEXELS) || 1;
        const texels = new Uint8ClampedArray(4 * ROW_TEXELS * rows);
        materials.forEach(({ color, metal, gloss, glow }, i) => {
            texels.set([...color, 0, 255 * metal, 255 * gloss, 255 * glow], 8 * i);
        });
        this.#materials = this.#createTexture(TEXTURE_UNITS.materials, gl.RGBA8, rows);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ROW_TEXELS, rows, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    }

    /** @param {Float32Array} table @param {Iterable<number>} changed placement ids */
    updatePlacements(table, changed) {
        const gl = this.#gl;
        const rows = table.length / (4 * ROW_TEXELS);
        if (rows !== this.#rows) {
            gl.deleteTexture(this.#placements);
            this.#placements = this.#createTexture(TEXTURE_UNITS.placements, gl.RGBA32F, rows);
            this.#rows = rows;
            gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ROW_TEXELS, rows, gl.RGBA, gl.FLOAT, table);
            return;
        }

        // In each row, only the stretch from the first change to the last is sent.
        const starts = new Uint16Array(rows).fill(ROW_TEXELS);
        const ends = new Uint16Array(rows);
        for (const id of changed) {
            const row = Math.floor(id / TABLE.perRow);
            const texel = (id % TABLE.perRow) * TEXELS_PER_PLACEMENT;
            starts[row] = Math.min(starts[row], texel);
            ends[row] = Math.max(ends[row], texel + TEXELS_PER_PLACEMENT);
        }
        gl.activeTexture(gl.TEXTURE0 + TEXTURE_UNITS.placements);
        starts.forEach((start, row) => {
            const width = ends[row] - start;
            const offset = 4 * (row * ROW_TEXELS + start);
            if (width > 0)
                gl.texSubImage2D(gl.TEXTURE_2D, 0, start, row, width, 1, gl.RGBA, gl.FLOAT, table, offset);
        });
    }

    dispose() {
        this.#gl.deleteTexture(this.#placements);
        this.#gl.deleteTexture(this.#materials);
    }

    /** @param {number} unit @param {number} format @param {number} rows */
    #createTexture(unit, format, rows) {
        const gl = this.#gl;
        if (rows > gl.getParameter(gl.MAX_TEXTURE_SIZE))
            throw new Error('the world is too large for this GPU');
        const texture = gl.createTexture();
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texStorage2D(gl.TEXTURE_2D, 1, format, ROW_TEXELS, rows);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
        return texture;
    }
}
