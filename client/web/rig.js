/** Holds the camera, and turns the user's intentions into its moves. It knows no input devices. */

import { axesOf, frame, isUsable, pan, rayThrough, shift, turn, zoom } from './camera.js';
import { add, length, scale, subtract, unit } from './vector.js';

/** @import { Camera, ScreenPoint } from './camera.js' */
/** @import { Welcome } from './messages.js' */
/** @import { Stage } from './stage.js' */
/** @import { Vector } from './vector.js' */

/** How far the pointer may stray, in screens, and how long it may rest, in one zoom towards one target. */
const SAME_TARGET_SPAN = 0.02;
const SAME_TARGET_MS = 500;

export class Rig {
    /** @type {'orbit' | 'fly'} */
    mode = 'orbit';

    #stage;
    #moved;
    /**
     * @type {{ target: Vector, point: ScreenPoint, range: number, camera: Camera, timeMs: number } | null}
     */
    #lastZoom = null;

    /** @param {Welcome} world @param {Camera} camera @param {Stage} stage @param {() => void} moved */
    constructor(world, camera, stage, moved) {
        this.world = world;
        this.camera = camera;
        this.#stage = stage;
        this.#moved = moved;
    }

    get #aspect() {
        const [width, height] = this.#stage.size;
        return width / height;
    }

    /** Passes over a camera that gives no view. @param {Camera} camera */
    moveTo(camera) {
        if (!isUsable(camera)) return;
        this.camera = camera;
        this.#moved();
    }

    goHome() {
        this.moveTo(this.world.camera);
    }

    frameAll() {
        const { bounds, camera: home } = this.world;
        this.moveTo(bounds ? frame(this.camera, bounds, this.#aspect) : home);
    }

    /**
     * Orbits or looks around, as the world is dragged right and down.
     * @param {number} x
     * @param {number} y in screen heights
     */
    drag(x, y) {
        const isOrbit = this.mode === 'orbit';
        const radians = isOrbit ? -Math.PI : 2 * Math.atan(axesOf(this.camera).slope);
        this.moveTo(turn(this.camera, this.world.up, x * radians, y * radians, isOrbit ? 'look' : 'eye'));
    }

    /** @param {number} x @param {number} y in screen heights, right and down */
    pan(x, y) {
        this.moveTo(pan(this.camera, x, y));
    }

    /** @param {Vector} steps Right, up and forward, in distances to `look`. */
    travel([x, y, z]) {
        const { right, forward, distance } = axesOf(this.camera);
        const offset = add(add(scale(right, x), unit(this.world.up), y), forward, z);
        this.moveTo(shift(this.camera, scale(offset, distance)));
    }

    /**
     * Multiplies the distance to the surface under a point.
     * @param {ScreenPoint} point
     * @param {number} factor
     */
    zoom(point, factor) {
        const aim = this.#standingAim(point) ?? this.#aimAt(point);
        this.moveTo(zoom(this.camera, aim.target, factor));
        this.#lastZoom = { ...aim, camera: this.camera, timeMs: performance.now() };
    }

    /**
     * Pans and zooms at once.
     * @param {ScreenPoint} point
     * @param {number} x
     * @param {number} y
     * @param {number} factor
     */
    pinch(point, x, y, factor) {
        this.zoom(point, factor);
        this.pan(x, y);
        // The target has moved with the fingers, so it is still under them.
        if (this.#lastZoom) Object.assign(this.#lastZoom, { camera: this.camera, point });
    }

    /** Turns to the surface under a point, which becomes the centre of orbit. @param {ScreenPoint} point */
    focus(point) {
        const look = this.#stage.pick(this.camera, point);
        if (!look) return;
        const upright = { ...this.camera, look, up: this.world.up };
        this.moveTo(isUsable(upright) ? upright : { ...this.camera, look });
    }

    /** @param {ScreenPoint} point */
    #aimAt(point) {
        const { camera } = this;
        const target =
            this.#stage.pick(camera, point) ??
            add(camera.eye, rayThrough(camera, point, this.#aspect), axesOf(camera).distance);
        return { target, point, range: length(subtract(target, camera.eye)) };
    }

    /**
     * Picking waits for the GPU, so one pick serves many steps of a zoom. It lapses on the way in,
     * where a finer mesh will have moved the surface.
     * @param {ScreenPoint} point
     */
    #standingAim(point) {
        const last = this.#lastZoom;
        if (last?.camera !== this.camera || performance.now() - last.timeMs > SAME_TARGET_MS) return null;
        const hasStrayed = Math.hypot(point[0] - last.point[0], point[1] - last.point[1]) > SAME_TARGET_SPAN;
        return hasStrayed || length(subtract(last.target, this.camera.eye)) < last.range / 3 ? null : last;
    }
}
