/** The world's time for drawing: it follows the updates' clock, without their jitter. */

import { clamp } from './vector.js';

/** How many of the latest updates the estimate comes from. */
const SAMPLES = 16;
/** A small error is worked off by running this much faster or slower, and a large one by a jump. */
const SLEW = 0.05;
const JUMP_SECONDS = 0.5;

export class Clock {
    /** As of the last `read`, or where it has stopped. */
    seconds = 0;
    isRunning = false;

    /** `ahead` is the update's time less that of its arrival. @type {{ ahead: number, trip: number }[]} */
    #samples = [];
    #lastHeard = 0;
    /** The world's time less the page's: as it is drawn, and as it is estimated. */
    #offset = 0;
    #target = 0;
    #readMs = 0;

    /** @param {number} seconds */
    stop(seconds = this.seconds) {
        this.seconds = seconds;
        this.isRunning = false;
    }

    /**
     * Takes note of an update whose clock runs.
     * @param {number} seconds its time
     * @param {number} arrivedMs
     * @param {number | null} roundTripMs
     */
    follow(seconds, arrivedMs, roundTripMs) {
        const isFresh = !this.isRunning || seconds < this.#lastHeard;
        const sample = { ahead: seconds - arrivedMs / 1000, trip: (roundTripMs ?? Infinity) / 1000 };
        this.#samples = [...(isFresh ? [] : this.#samples.slice(1 - SAMPLES)), sample];
        this.#lastHeard = seconds;
        // A busy link only ever delays, so the quickest update and the quickest ping are the truest.
        const trip = Math.min(...this.#samples.map((each) => each.trip));
        this.#target =
            Math.max(...this.#samples.map((each) => each.ahead)) + (trip < Infinity ? trip / 2 : 0);
        if (isFresh || Math.abs(this.#target - this.#offset) > JUMP_SECONDS) {
            this.#offset = this.#target;
            this.#readMs = arrivedMs;
            this.seconds = arrivedMs / 1000 + this.#offset;
        }
        this.isRunning = true;
    }

    /** Brings `seconds` up to date, and returns it. @param {number} nowMs as from `performance.now` */
    read(nowMs) {
        if (this.isRunning && nowMs > this.#readMs) {
            const most = (SLEW * (nowMs - this.#readMs)) / 1000;
            this.#offset += clamp(this.#target - this.#offset, -most, most);
            this.#readMs = nowMs;
            this.seconds = nowMs / 1000 + this.#offset;
        }
        return this.seconds;
    }
}
