/** Darkens a picture's creases and hollows. shaders/occlusion.frag describes the stages. */

import { Program } from './program.js';
import { TEXTURE_UNITS } from './tables.js';

/** @import { Sources } from './program.js' */
/** @import { Target } from './target.js' */

const FIRST_UNIT = Object.keys(TEXTURE_UNITS).length;

/** A texture that can be drawn to. It stays bound to its unit. */
class Layer {
    /** @type {WebGLTexture | null} */
    #texture = null;
    #gl;
    #format;

    /** @param {WebGL2RenderingContext} gl @param {number} unit @param {number} format */
    constructor(gl, unit, format) {
        this.#gl = gl;
        this.#format = format;
        this.unit = unit;
        this.framebuffer = gl.createFramebuffer();
    }

    /** @param {number} width @param {number} height */
    resize(width, height) {
        const gl = this.#gl;
        gl.deleteTexture(this.#texture);
        this.#texture = gl.createTexture();
        gl.activeTexture(gl.TEXTURE0 + this.unit);
        gl.bindTexture(gl.TEXTURE_2D, this.#texture);
        gl.texStorage2D(gl.TEXTURE_2D, 1, this.#format, width, height);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
        const point = this.#format === gl.R8 ? gl.COLOR_ATTACHMENT0 : gl.DEPTH_ATTACHMENT;
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.framebuffer);
        gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, point, gl.TEXTURE_2D, this.#texture, 0);
    }
}

export class Occlusion {
    #gl;
    #programs;
    #depths;
    #shades;
    #halfBlurred;
    #size = [0, 0];

    /** @param {WebGL2RenderingContext} gl @param {Sources} sources */
    constructor(gl, sources) {
        /** @param {string} stage */
        const link = (stage) =>
            new Program(gl, sources['sky.vert'], sources['occlusion.frag'].replace('\n', `\n#define ${stage}\n`));
        this.#gl = gl;
        this.#programs = { gather: link('GATHER'), blur: link('BLUR'), apply: link('APPLY') };
        this.#depths = new Layer(gl, FIRST_UNIT, gl.DEPTH_COMPONENT32F);
        this.#shades = new Layer(gl, FIRST_UNIT + 1, gl.R8);
        this.#halfBlurred = new Layer(gl, FIRST_UNIT + 2, gl.R8);
    }

    /**
     * Returns how many draw calls it took.
     * @param {Target} picture Just drawn, with one view that fills it.
     * @param {Record<string, number>} uniforms From `occlusionUniforms`.
     */
    darken(picture, uniforms) {
        const gl = this.#gl;
        const { width, height } = picture;
        const { gather, blur, apply } = this.#programs;
        const [halfWidth, halfHeight] = [Math.ceil(width / 2), Math.ceil(height / 2)];
        if (width !== this.#size[0] || height !== this.#size[1]) {
            this.#depths.resize(width, height);
            this.#shades.resize(halfWidth, halfHeight);
            this.#halfBlurred.resize(halfWidth, halfHeight);
            this.#size = [width, height];
        }
        let calls = 0;
        /** @type {(program: Program, to: Layer | Target, integers: Record<string, number>) => void} */
        const draw = (program, to, integers) => {
            gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, to.framebuffer);
            program.use(uniforms, { depths: this.#depths.unit, ...integers });
            gl.drawArrays(gl.TRIANGLES, 0, 3);
            calls++;
        };

        picture.copyTo(this.#depths.framebuffer, gl.DEPTH_BUFFER_BIT);
        gl.bindVertexArray(null);
        gl.viewport(0, 0, halfWidth, halfHeight);
        draw(gather, this.#shades, { shades: this.#halfBlurred.unit });
        draw(blur, this.#halfBlurred, { shades: this.#shades.unit, across: 1 });
        draw(blur, this.#shades, { shades: this.#halfBlurred.unit, across: 0 });

        gl.viewport(0, 0, width, height);
        gl.enable(gl.BLEND);
        gl.blendFunc(gl.ZERO, gl.SRC_COLOR);
        gl.depthMask(false);
        gl.depthFunc(gl.LESS);
        draw(apply, picture, { shades: this.#shades.unit, is_far: 0 });
        gl.depthFunc(gl.GEQUAL);
        draw(apply, picture, { is_far: 1 });
        gl.depthFunc(gl.GREATER);
        gl.depthMask(true);
        gl.disable(gl.BLEND);
        return calls;
    }
}
