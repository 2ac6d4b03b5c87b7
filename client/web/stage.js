/** The canvas: its size, its GL context through loss and return, and when it is redrawn. */

import { axesOf, rayThrough } from './camera.js';
import { pinholeOf, rangesOf } from './orthographic.js';
import { Pace } from './pace.js';
import { Renderer } from './renderer.js';
import { add, clamp, scale } from './vector.js';

/** @import { Camera, ScreenPoint } from './camera.js' */
/** @import { Clock } from './clock.js' */
/** @import { Held } from './held.js' */
/** @import { Sources } from './program.js' */
/** @import { Screen, Style } from './renderer.js' */

/**
 * @typedef {object} Listener
 * @property {() => void} resize
 * @property {(timeMs: number) => void} frame One is about to be drawn, so this is the last moment to move the camera.
 * @property {(intervalMs: number | null) => void} drawn With the time since the last frame, if it followed at once.
 * @property {() => void} status A frame was drawn, the clock was read, or `isLost` or `failure` changed.
 */

/** Denser screens cost fill rate and triangles for detail that antialiasing already gives. */
const MAX_PIXEL_RATIO = 2;
const MAX_SIZE = 16384;

export class Stage {
    drawCalls = 0;
    /** Why drawing has stopped for good. @type {string | null} */
    failure = null;

    #canvas;
    #gl;
    #sources;
    #clock;
    #listener;
    /** @type {Renderer | null} */
    #renderer = null;
    /** @type {Style & { held: Held | null, camera: Camera | null }} */
    #shown = { held: null, camera: null, isWireframe: false, hasOcclusion: false, cut: null, colors: new Map() };
    #pace = new Pace();
    #frame = 0;
    #isStale = false;
    /** Whether the next frame must be drawn though `isCurrent` holds. */
    #hasMoved = false;
    #isInHeadset = false;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {WebGL2RenderingContext} gl
     * @param {Sources} sources
     * @param {Clock} clock
     * @param {Listener} listener
     */
    constructor(canvas, gl, sources, clock, listener) {
        this.#canvas = canvas;
        this.#gl = gl;
        this.#sources = sources;
        this.#clock = clock;
        this.#listener = listener;
        canvas.addEventListener('webglcontextlost', (event) => {
            event.preventDefault(); // or the browser never restores it
            this.#renderer = null;
            listener.status();
        });
        canvas.addEventListener('webglcontextrestored', () => this.#resize());
        // The observer first reports with a frame, which may come after the first camera has gone out.
        this.#fit();
        new ResizeObserver(() => this.#resize()).observe(canvas);
        this.#watchPixelRatio();
    }

    /** Null where there is no WebGL2. @param {HTMLCanvasElement} canvas */
    static contextOf(canvas) {
        // The renderer has its own depth and antialiasing, and resolves them into an RGBA canvas.
        return canvas.getContext('webgl2', {
            antialias: false,
            depth: false,
            powerPreference: 'high-performance',
        });
    }

    get isLost() {
        return this.#gl.isContextLost();
    }

    /** Whether the canvas shows the latest that it was given. */
    get isCurrent() {
        return !this.#isStale && this.#renderer !== null;
    }

    /** The drawing buffer's. @returns {[number, number]} */
    get size() {
        return [
            this.#gl.drawingBufferWidth || this.#canvas.width,
            this.#gl.drawingBufferHeight || this.#canvas.height,
        ];
    }

    get triangles() {
        return this.#shown.held?.triangles ?? 0;
    }

    /** Draws at the next frame. @param {Partial<Style> & { held?: Held, camera?: Camera }} changes */
    show(changes) {
        Object.assign(this.#shown, changes);
        this.#isStale = true;
        this.animate();
    }

    /** Reads the clock at the next frame, and draws for as long as something moves. */
    animate(hasMoved = false) {
        this.#hasMoved ||= hasMoved;
        if (!this.#isInHeadset) this.#frame ||= requestAnimationFrame((timeMs) => this.#draw(timeMs));
    }

    /** @param {XRSession} session */
    async layerFor(session) {
        await this.#gl.makeXRCompatible();
        // As for the canvas, depth and antialiasing are the renderer's own.
        return new XRWebGLLayer(session, this.#gl, { antialias: false, depth: false });
    }

    /** While it is in a headset, only `drawEyes` draws. @param {boolean} isInHeadset */
    setInHeadset(isInHeadset) {
        this.#isInHeadset = isInHeadset;
        this.#resize();
    }

    /** @param {Camera} camera between the eyes @param {Screen} screen @param {number} timeMs */
    drawEyes(camera, screen, timeMs) {
        const wasCurrent = this.isCurrent;
        this.#pose(timeMs);
        this.#render(camera, screen);
        if (!wasCurrent) this.#listener.status();
    }

    /**
     * The point of a surface under a point of the screen, or null.
     * @param {Camera} camera
     * @param {ScreenPoint} point
     */
    pick(camera, point) {
        const [width, height] = this.size;
        const { cut, held } = this.#shown;
        const bounds = held?.world.bounds ?? null;
        const pinhole = pinholeOf(camera, bounds);
        const ray = rayThrough(pinhole, point, width / height);
        const { distance, slope } = axesOf(camera);
        // An orthographic ray starts where drawing does, which is near enough for floats.
        const { toEye, toEnd } = camera.isOrthographic ? rangesOf(camera, bounds) : { toEye: 0, toEnd: 0 };
        const range = toEnd || distance;
        const picture = { up: camera.up, cut, pixelSize: (2 * slope * distance) / (height * range) };
        return this.#renderer?.pick(add(pinhole.eye, ray, toEye - toEnd), scale(ray, range), picture) ?? null;
    }

    /** The picture as a PNG, or null if it cannot be drawn. @returns {Promise<Blob | null>} */
    capture() {
        // A canvas keeps its pixels only until the browser has shown them.
        this.#isStale = true;
        this.#draw(performance.now());
        return new Promise((resolve) => (this.isCurrent ? this.#canvas.toBlob(resolve) : resolve(null)));
    }

    /** Moving to another screen changes the ratio, and not the canvas's size. */
    #watchPixelRatio() {
        const changed = () => {
            this.#resize();
            this.#watchPixelRatio();
        };
        matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', changed, {
            once: true,
        });
    }

    #fit() {
        const canvas = this.#canvas;
        const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
        canvas.width = clamp(Math.round(canvas.clientWidth * ratio), 1, MAX_SIZE);
        canvas.height = clamp(Math.round(canvas.clientHeight * ratio), 1, MAX_SIZE);
    }

    #resize() {
        this.#isStale = true;
        if (this.#isInHeadset) return;
        this.#fit();
        this.#listener.resize();
        // Resizing blanks a canvas, which would flicker if it waited for the next frame.
        this.#draw(performance.now());
    }

    /** @param {number} timeMs */
    #pose(timeMs) {
        const seconds = this.#clock.read(timeMs);
        if (this.#shown.held?.frames.pose(seconds)) this.#hasMoved = true;
    }

    /** @param {number} timeMs */
    #draw(timeMs) {
        cancelAnimationFrame(this.#frame);
        this.#frame = 0;
        this.#listener.frame(timeMs);
        const { camera, held } = this.#shown;
        this.#pose(timeMs);
        if (camera && !this.#isInHeadset && (this.#hasMoved || !this.isCurrent)) {
            const [width, height] = this.size;
            const viewport = { x: 0, y: 0, width, height };
            this.#render(camera, {
                framebuffer: null,
                size: [width, height],
                eyes: [{ camera, aspect: width / height, offset: [0, 0], viewport }],
            });
            if (this.isCurrent) this.#listener.drawn(this.#pace.measure(timeMs));
        }
        if (this.#clock.isRunning && held?.frames.willMove && this.isCurrent) this.animate();
        this.#listener.status();
    }

    /** @param {Camera} camera @param {Screen} screen */
    #render(camera, screen) {
        const { held } = this.#shown;
        if (!held || this.isLost || this.failure) return;
        try {
            this.#renderer ??= new Renderer(this.#gl, this.#sources);
            // Each eye would get a shade of its own, and a headset has no time to spare.
            const style = this.#isInHeadset ? { ...this.#shown, hasOcclusion: false } : this.#shown;
            this.drawCalls = this.#renderer.render(held, camera, style, screen);
            this.#isStale = this.#hasMoved = false;
        } catch (error) {
            if (!this.isLost) this.failure = /** @type {Error} */ (error).message;
        }
    }
}
