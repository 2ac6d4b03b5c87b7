/** The frames that one connection has been sent, and where their keys put them. It knows no GL. */

import { carry, compose, determinant, identity } from './affine.js';
import { Curve, TICKS_PER_SECOND } from './curve.js';

/** @import { Batch, NewFrame } from './batch.js' */

/** The protocol lets older keys go. */
const KEPT_SECONDS = 1;

export class Frame {
    /** To the world, as of the last `pose`. */
    matrix = identity();
    isFlat = false;
    translation = new Curve([0, 0, 0]);
    rotation = new Curve([0, 0, 0, 1]);
    scale = new Curve([1, 1, 1]);

    #parent;
    #base;
    #isBaseFlat;
    #isNew = true;
    #hasMoved = false;

    /** @param {Frame | undefined} parent @param {NewFrame['base']} base */
    constructor(parent, base) {
        this.#parent = parent;
        this.#base = base;
        this.#isBaseFlat = base !== null && determinant(base) === 0;
    }

    get restTick() {
        return Math.max(this.translation.restTick, this.rotation.restTick, this.scale.restTick);
    }

    /** Returns whether it moved. Its parent must have been posed. @param {number} tick */
    pose(tick) {
        const { translation, rotation, scale, matrix } = this;
        const parent = this.#parent;
        const changes =
            Number(translation.seek(tick)) + Number(rotation.seek(tick)) + Number(scale.seek(tick));
        this.#hasMoved = changes > 0 || this.#isNew || (parent !== undefined && parent.#hasMoved);
        this.#isNew = false;
        if (!this.#hasMoved) return false;
        compose(matrix, translation.value, rotation.value, scale.value);
        if (this.#base) carry(this.#base, matrix);
        if (parent) carry(parent.matrix, matrix);
        // Rounding would hide this in the product's determinant.
        this.isFlat = this.#isBaseFlat || scale.value.includes(0) || (parent?.isFlat ?? false);
        return true;
    }
}

export class Frames {
    /** Parents first. @type {Map<number, Frame>} */
    byId = new Map();

    /** NaN if a batch has come since the last `pose`. */
    #posedTick = NaN;
    #restTick = -Infinity;

    /** Whether the keys that are held move anything after the time of the last `pose`. */
    get willMove() {
        return this.#posedTick < this.#restTick;
    }

    /** Throws unless every frame that a batch names is held in time. @param {Batch} batch */
    check(batch) {
        const added = new Set();
        /** @param {number} id */
        const isHeld = (id) => this.byId.has(id) || added.has(id);
        /** @param {number} id */
        const need = (id) => {
            if (!isHeld(id)) throw new Error(`frame ${id} is not held`);
        };
        for (const { id, parent } of batch.frames) {
            if (isHeld(id)) throw new Error(`frame ${id} is already held`);
            if (parent !== 0) need(parent);
            added.add(id);
        }
        for (const { frame } of batch.keys) need(frame);
        for (const { frames } of batch.place) frames?.forEach((id) => id === 0 || need(id));
    }

    /** @param {Batch} batch that has passed `check` @param {number} seconds its update's time */
    apply({ frames, keys, release }, seconds) {
        for (const { id, parent, base } of frames) this.byId.set(id, new Frame(this.byId.get(parent), base));
        const oldestTick = (seconds - KEPT_SECONDS) * TICKS_PER_SECOND;
        for (const added of keys) this.byId.get(added.frame)?.[added.channel].add(added, oldestTick);
        for (const id of release) this.byId.delete(id);
        if (frames.length + keys.length + release.length > 0) this.#posedTick = NaN;
    }

    /** Sets every frame's matrix, and returns whether any moved. @param {number} seconds the world's time */
    pose(seconds) {
        const tick = seconds * TICKS_PER_SECOND;
        const before = this.#posedTick;
        this.#posedTick = tick;
        if (tick === before || Math.min(tick, before) >= this.#restTick) return false;
        let hasMoved = false;
        this.#restTick = -Infinity;
        for (const frame of this.byId.values()) {
            hasMoved = frame.pose(tick) || hasMoved;
            this.#restTick = Math.max(this.#restTick, frame.restTick);
        }
        return hasMoved;
    }
}
