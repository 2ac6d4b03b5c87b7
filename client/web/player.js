/** The bar that plays, pauses and scrubs a world that moves. */

import { element, setText } from './panel.js';

/** @import { Mode, Playback } from './playback.js' */

/** The bar's times are whole hundredths, so the time that it shows is the time that a link holds. */
const hundredthsOf = (/** @type {number} */ seconds) => Math.round(100 * seconds);

/** As 1:05.25, or 2:01:05.25. @param {number} seconds */
export function formatTime(seconds) {
    const hundredths = hundredthsOf(seconds);
    const minutes = Math.floor(hundredths / 6000);
    const rest = ((hundredths % 6000) / 100).toFixed(2).padStart(5, '0');
    if (minutes < 60) return `${minutes}:${rest}`;
    return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}:${rest}`;
}

export class Player {
    /** The world's. Undefined if nothing moves. @type {number | undefined} */
    duration;

    #playback;
    #ask;
    #scrub = /** @type {HTMLInputElement} */ (element('scrub'));

    /** @param {Playback} playback only read @param {(mode: Mode, seconds?: number) => void} ask */
    constructor(playback, ask) {
        this.#playback = playback;
        this.#ask = ask;
        element('play').addEventListener('click', () => this.toggle());
        element('live').addEventListener('click', () => playback.mode === 'live' || ask('live'));
        this.#scrub.addEventListener('input', () => this.#pauseAt(this.#scrub.valueAsNumber));
        // After a click, the keys should work the view and not the control.
        element('player').addEventListener('pointerup', () => setTimeout(() => element('view').focus()));
    }

    toggle() {
        if (this.duration === undefined) return;
        if (this.#playback.mode === 'paused') this.#ask('playing');
        else this.#pauseAt(this.#playback.seconds);
    }

    show() {
        const { duration } = this;
        const { mode, seconds } = this.#playback;
        element('player').hidden = duration === undefined;
        if (duration === undefined) return;
        if (element('player').dataset.mode !== mode) {
            const action = mode === 'paused' ? 'Play' : 'Pause';
            element('player').dataset.mode = mode;
            element('play').setAttribute('aria-label', action);
            element('play').title = `${action} (Space)`;
            element('live').setAttribute('aria-pressed', `${mode === 'live'}`);
        }
        // The clock runs on for ever, and the thumb goes round. A scrub to the end may round up past it.
        const isFirstLap = hundredthsOf(seconds) <= hundredthsOf(duration);
        this.#scrub.max = `${duration}`;
        this.#scrub.value = `${isFirstLap ? seconds : seconds % duration || 0}`;
        this.#scrub.setAttribute('aria-valuetext', formatTime(seconds));
        setText('time', formatTime(seconds));
    }

    /** @param {number} seconds */
    #pauseAt(seconds) {
        this.#ask('paused', hundredthsOf(seconds) / 100);
    }
}
