/** Draws a held set. It owns every GL object, so after a lost context a new one starts afresh. */

import { axesOf } from './camera.js';
import { GpuScene } from './gpu-scene.js';
import { Occlusion } from './occlusion.js';
import { Program } from './program.js';
import { TEXTURE_UNITS } from './tables.js';
import { Target } from './target.js';
import { clipUniforms, lightUniforms, occlusionUniforms, viewUniforms } from './uniforms.js';
import { add, scale } from './vector.js';

/** @import { Camera } from './camera.js' */
/** @import { Cut } from './cut.js' */
/** @import { Held } from './held.js' */
/** @import { Colors } from './materials.js' */
/** @import { Sources } from './program.js' */
/** @import { Eye } from './room.js' */
/** @import { Vector } from './vector.js' */

/** @typedef {{ framebuffer: WebGLFramebuffer | null, size: [number, number], eyes: Eye[] }} Screen */
/** @typedef {{ isWireframe: boolean, hasOcclusion: boolean, cut: Cut | null, colors: Colors }} Style */

/** As in shaders/surface.frag. */
const STYLES = Object.freeze({ shaded: 0, wireFaces: 1, wireEdges: 2 });
const WIRE_SKY_BRIGHTNESS = 0.16;
const PROBE_DEGREES = 0.05;

export class Renderer {
    #gl;
    #sources;
    #defines;
    /** Compiled when first needed. @type {Map<string, Program>} */
    #programs = new Map();
    #sky;
    #picture;
    #probe;
    /** Made when first needed. @type {Occlusion | null} */
    #occlusion = null;
    /** @type {GpuScene | null} */
    #scene = null;

    /** @param {WebGL2RenderingContext} gl @param {Sources} sources */
    constructor(gl, sources) {
        this.#gl = gl;
        const clipControl = gl.getExtension('EXT_clip_control');
        clipControl?.clipControlEXT(clipControl.LOWER_LEFT_EXT, clipControl.ZERO_TO_ONE_EXT);
        this.#sources = sources;
        this.#defines = clipControl ? '' : '#define WRITE_DEPTH\n';
        this.#sky = new Program(gl, sources['sky.vert'], sources['sky.frag']);
        this.#picture = new Target(gl, gl.RGBA8, Math.min(4, gl.getParameter(gl.MAX_SAMPLES)));
        this.#probe = new Target(gl, gl.R32UI, 0);
        gl.depthFunc(gl.GREATER);
        gl.polygonOffset(-1, -512);
    }

    /**
     * Fills a screen, and returns how many draw calls it took.
     * @param {Held} held
     * @param {Camera} camera At or between the eyes.
     * @param {Style} style Occlusion needs one eye that fills the screen.
     * @param {Screen} screen
     */
    render(held, camera, { isWireframe, hasOcclusion, cut, colors }, { framebuffer, size, eyes }) {
        if (this.#scene?.held !== held || this.#scene.hasEdges !== isWireframe) {
            this.#scene?.dispose();
            this.#scene = new GpuScene(this.#gl, held, isWireframe);
        }
        this.#scene.update(camera, colors);
        this.#picture.begin(...size);
        let calls = 0;
        for (const eye of eyes) {
            const { x, y, width, height } = eye.viewport;
            this.#gl.viewport(x, y, width, height);
            calls += this.#drawView(this.#scene, eye, cut);
        }
        if (hasOcclusion && !isWireframe) {
            this.#occlusion ??= new Occlusion(this.#gl, this.#sources);
            calls += this.#occlusion.darken(this.#picture, occlusionUniforms(camera, held.world.bounds, size[1]));
        }
        this.#picture.copyTo(framebuffer, this.#gl.COLOR_BUFFER_BIT);
        return calls;
    }

    /**
     * Where a ray first meets what was last drawn. It waits for the GPU.
     * @param {Vector} eye Where the ray starts.
     * @param {Vector} ray As from `rayThrough`, times a typical depth.
     * @param {{ up: Vector, cut: Cut | null, pixelSize: number }} picture
     * @returns {Vector | null}
     */
    pick(eye, ray, { up, cut, pixelSize }) {
        const gl = this.#gl;
        if (!this.#scene) return null;
        const bits = new Uint32Array(4);
        this.#probe.begin(1, 1);
        gl.clearBufferuiv(gl.COLOR, 0, bits);
        const camera = { eye, look: add(eye, ray), up, fov: PROBE_DEGREES };
        this.#program('distance.frag', cut).use(
            { ...viewUniforms(camera, 1), ...clipUniforms(cut, camera, pixelSize) },
            TEXTURE_UNITS,
        );
        this.#scene.draw('faces');
        gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, bits);
        const [rays] = new Float32Array(bits.buffer);
        return rays > 0 && Number.isFinite(rays) ? add(eye, ray, rays) : null;
    }

    /** @param {'surface.frag' | 'distance.frag'} name @param {Cut | null} cut */
    #program(name, cut) {
        const defines = `${this.#defines}${cut ? '#define CUT\n' : ''}`;
        const program =
            this.#programs.get(name + defines) ??
            new Program(
                this.#gl,
                this.#sources['surface.vert'],
                this.#sources[name].replace('\n', `\n${defines}`),
            );
        this.#programs.set(name + defines, program);
        return program;
    }

    /**
     * Draws one eye's view into the current viewport.
     * @param {GpuScene} scene
     * @param {Eye} eye
     * @param {Cut | null} cut
     */
    #drawView(scene, { camera, aspect, offset, viewport }, cut) {
        const gl = this.#gl;
        const { world } = scene.held;
        const surface = this.#program('surface.frag', cut);
        const uniforms = {
            ...viewUniforms(camera, aspect, offset, world.bounds),
            ...clipUniforms(cut, camera, (2 * axesOf(camera).slope) / viewport.height),
            ...lightUniforms(world),
        };
        gl.disable(gl.DEPTH_TEST);
        gl.bindVertexArray(null);
        this.#sky.use({
            ...uniforms,
            background: scale(uniforms.background, scene.hasEdges ? WIRE_SKY_BRIGHTNESS : 1),
        });
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        gl.enable(gl.DEPTH_TEST);

        surface.use(uniforms, {
            ...TEXTURE_UNITS,
            style: scene.hasEdges ? STYLES.wireFaces : STYLES.shaded,
        });
        if (!scene.hasEdges) return 1 + scene.draw('faces');
        gl.enable(gl.POLYGON_OFFSET_FILL);
        const faceCalls = scene.draw('faces');
        gl.disable(gl.POLYGON_OFFSET_FILL);
        surface.use({}, { style: STYLES.wireEdges });
        return 1 + faceCalls + scene.draw('edges');
    }
}
