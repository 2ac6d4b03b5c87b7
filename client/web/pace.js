/** Tells frames that follow one another at once from those that come after a rest, or after the page was hidden. */

export class Pace {
    /** NaN if the page has been hidden since. */
    #drawnMs = NaN;
    /** The time of the browser's first frame after that. */
    #nextMs = NaN;

    constructor() {
        document.addEventListener('visibilitychange', () => (this.#drawnMs = NaN));
    }

    /**
     * Call it for each frame drawn, before asking for another.
     * @param {number} timeMs As `requestAnimationFrame` gave it.
     * @returns {number | null} The time since the last one drawn, if the browser had no frame in between.
     */
    measure(timeMs) {
        const intervalMs = timeMs - this.#drawnMs;
        this.#drawnMs = timeMs;
        requestAnimationFrame((nextMs) => (this.#nextMs = nextMs));
        return timeMs === this.#nextMs && intervalMs > 0 ? intervalMs : null;
    }
}
