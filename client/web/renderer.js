/** Draws a held set. It owns every GL object, so after a lost context a new one starts afresh. */

import { GpuScene } from './gpu-scene.js';
import { Program } from './program.js';
import { TEXTURE_UNITS } from './tables.js';
import { Target } from './target.js';
import { lightUniforms, viewUniforms } from './uniforms.js';
import { add, scale } from './vector.js';

/** @import { Camera } from './camera.js' */
/** @import { Held } from './held.js' */
/** @import { Sources } from './program.js' */
/** @import { Eye } from './room.js' */
/** @import { Vector } from './vector.js' */

/** @typedef {{ framebuffer: WebGLFramebuffer | null, size: [number, number], eyes: Eye[] }} Screen */

/** As in shaders/surface.frag. */
const STYLES = Object.freeze({ shaded: 0, wireFaces: 1, wireEdges: 2 });
const WIRE_SKY_BRIGHTNESS = 0.16;
const PROBE_DEGREES = 0.05;

export class Renderer {
    #gl;
    #surface;
    #distance;
    #sky;
    #picture;
    #probe;
    /** @type {GpuScene | null} */
    #scene = null;

    /** @param {WebGL2RenderingContext} gl @param {Sources} sources */
    constructor(gl, sources) {
        this.#gl = gl;
        const clipControl = gl.getExtension('EXT_clip_control');
        clipControl?.clipControlEXT(clipControl.LOWER_LEFT_EXT, clipControl.ZERO_TO_ONE_EXT);
        const defines = clipControl ? '' : '#define WRITE_DEPTH\n';
        this.#surface = new Program(
            gl,
            sources['surface.vert'],
            sources['surface.frag'].replace('\n', `\n${defines}`),
        );
        this.#distance = new Program(gl, sources['surface.vert'], sources['distance.frag']);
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
     * @param {boolean} isWireframe
     * @param {Screen} screen
     */
    render(held, camera, isWireframe, { framebuffer, size, eyes }) {
        if (this.#scene?.held !== held || this.#scene.hasEdges !== isWireframe) {
            this.#scene?.dispose();
            this.#scene = new GpuScene(this.#gl, held, isWireframe);
        }
        this.#scene.update(camera);
        this.#picture.begin(...size);
        let calls = 0;
        for (const eye of eyes) {
            const { x, y, width, height } = eye.viewport;
            this.#gl.viewport(x, y, width, height);
            calls += this.#drawView(this.#scene, viewUniforms(eye.camera, eye.aspect, eye.offset));
        }
        this.#picture.present(framebuffer);
        return calls;
    }

    /**
     * Where a ray from the camera's eye first meets what was last drawn. It waits for the GPU.
     * @param {Camera} camera
     * @param {Vector} ray As from `rayThrough`, times a typical depth.
     * @returns {Vector | null}
     */
    pick({ eye, up }, ray) {
        const gl = this.#gl;
        if (!this.#scene) return null;
        const bits = new Uint32Array(4);
        this.#probe.begin(1, 1);
        gl.clearBufferuiv(gl.COLOR, 0, bits);
        this.#distance.use(
            viewUniforms({ eye, look: add(eye, ray), up, fov: PROBE_DEGREES }, 1),
            TEXTURE_UNITS,
        );
        this.#scene.draw('faces');
        gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, bits);
        const [rays] = new Float32Array(bits.buffer);
        return rays > 0 && Number.isFinite(rays) ? add(eye, ray, rays) : null;
    }

    /**
     * Draws one eye's view into the current viewport.
     * @param {GpuScene} scene
     * @param {ReturnType<typeof viewUniforms>} view
     */
    #drawView(scene, view) {
        const gl = this.#gl;
        const uniforms = { ...view, ...lightUniforms(scene.held.world) };
        gl.disable(gl.DEPTH_TEST);
        gl.bindVertexArray(null);
        this.#sky.use({
            ...uniforms,
            background: scale(uniforms.background, scene.hasEdges ? WIRE_SKY_BRIGHTNESS : 1),
        });
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        gl.enable(gl.DEPTH_TEST);

        this.#surface.use(uniforms, {
            ...TEXTURE_UNITS,
            style: scene.hasEdges ? STYLES.wireFaces : STYLES.shaded,
        });
        if (!scene.hasEdges) return 1 + scene.draw('faces');
        gl.enable(gl.POLYGON_OFFSET_FILL);
        const faceCalls = scene.draw('faces');
        gl.disable(gl.POLYGON_OFFSET_FILL);
        this.#surface.use({}, { style: STYLES.wireEdges });
        return 1 + faceCalls + scene.draw('edges');
    }
}
