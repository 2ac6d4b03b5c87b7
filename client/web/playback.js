/** Which clock the viewer has asked for, and how far the server has followed. */

import { Clock } from './clock.js';

/** @import { Update } from './messages.js' */

/** `live` is the server's clock, which viewers share. @typedef {'live' | 'playing' | 'paused'} Mode */

/** The protocol's limit. */
export const LATEST_SECONDS = 1e9;

export class Playback {
    /** @type {Mode} */
    mode = 'live';
    /** What is drawn. After a change it waits for the server, since the keys for another time are not held. */
    clock = new Clock();

    #askedSeconds = 0;
    #isDue = false;
    /** The first camera whose updates follow what was asked. */
    #firstCamera = 0;

    /** The time to show beside the picture. */
    get seconds() {
        return this.mode === 'live' || this.clock.isRunning ? this.clock.seconds : this.#askedSeconds;
    }

    /** @param {Mode} mode @param {number} seconds */
    ask(mode, seconds = this.seconds) {
        this.mode = mode;
        this.#askedSeconds = Math.min(seconds, LATEST_SECONDS);
        this.#isDue = true;
        this.clock.stop();
    }

    /** Stops until a new connection has been asked for the same clock. */
    disconnect() {
        this.ask(this.mode);
    }

    /**
     * The `clock` message that must go before a camera, if any.
     * @param {number} camera its id
     */
    takeMessage(camera) {
        if (!this.#isDue) return null;
        this.#isDue = false;
        this.#firstCamera = camera;
        if (this.mode === 'live') return { type: 'clock' };
        return { type: 'clock', time: this.#askedSeconds, paused: this.mode === 'paused' };
    }

    /** @param {Update} update @param {number} arrivedMs @param {number | null} roundTripMs */
    hear({ camera, time, paused }, arrivedMs, roundTripMs) {
        if (time === undefined) return;
        // Each answer to a scrub is worth drawing, but an old running clock would undo a pause.
        if (paused) this.clock.stop(time);
        else if (!this.#isDue && camera >= this.#firstCamera) this.clock.follow(time, arrivedMs, roundTripMs);
    }
}
