/** Chooses a triangle budget from the pace of frames. It knows nothing of the browser. */

/** The protocol's default. */
export const MOST_TRIANGLES = 4_000_000;
export const FEWEST_TRIANGLES = 100_000;

/** Between these two, at about 36 and 48 frames a second, the budget stays. */
const SLOW_MS = 28;
const FAST_MS = 21;
/** A verdict is the median of at least this many frames, over at least this long. */
const VERDICT_FRAMES = 8;
const VERDICT_MS = 750;
/** A frame in which the triangles change by a greater share spends its time on uploading them. */
const STEADY_SHARE = 0.05;
/** Frame times within this ratio count as the same. */
const ALIKE = 1.2;
/** Frames come in whole periods of the display, so one halving may help and not show. */
const HALVINGS_ON_TRIAL = 2;
const RAISE = 1.25;
const FIRST_PATIENCE_MS = 4000;
const LONGEST_PATIENCE_MS = 128_000;

export class Budget {
    triangles;

    #most;
    /** Since the last verdict. @type {number[]} */
    #intervals = [];
    #held = 0;
    /** How things stood before halvings that have yet to help. @type {{ triangles: number, frameMs: number, halvings: number } | null} */
    #trial = null;
    /** A frame time that fewer triangles did not shorten, such as a slow display's. */
    #unavoidableMs = 0;
    #fastForMs = 0;
    /** How long frames must be fast before a raise. */
    #patienceMs = FIRST_PATIENCE_MS;
    /** If the latest change was a raise, the budget before it. Else 0. */
    #beforeRaise = 0;

    /** @param {number} most Where it starts, and what it never exceeds. */
    constructor(most = MOST_TRIANGLES) {
        this.triangles = this.#most = most;
    }

    /**
     * Takes note of a frame, and returns whether `triangles` has changed.
     * @param {number | null} intervalMs Since the frame before. Null unless it followed at once, in sight.
     * @param {number} held The triangles that it drew.
     */
    hear(intervalMs, held) {
        const isSteady = Math.abs(held - this.#held) <= STEADY_SHARE * held;
        this.#held = held;
        if (intervalMs === null || !isSteady || held > this.triangles) return false;
        this.#intervals.push(intervalMs);
        const spanMs = this.#intervals.reduce((sum, ms) => sum + ms);
        if (this.#intervals.length < VERDICT_FRAMES || spanMs < VERDICT_MS) return false;

        const sorted = this.#intervals.splice(0).sort((a, b) => a - b);
        const frameMs = sorted[sorted.length >> 1];
        const before = this.triangles;
        this.#judge(frameMs, frameMs * sorted.length);
        return this.triangles !== before;
    }

    /** @param {number} frameMs @param {number} spanMs */
    #judge(frameMs, spanMs) {
        if (frameMs * ALIKE < this.#unavoidableMs) this.#unavoidableMs = 0;
        if (this.#trial && frameMs * ALIKE < this.#trial.frameMs) this.#trial = null;
        const isFast = frameMs <= Math.max(FAST_MS, this.#unavoidableMs * ALIKE);
        const isSlow = frameMs > Math.max(SLOW_MS, this.#unavoidableMs * ALIKE * ALIKE);
        const canLower = this.#held > FEWEST_TRIANGLES;
        this.#fastForMs = isFast ? this.#fastForMs + spanMs : 0;

        if (this.#trial && (this.#trial.halvings === HALVINGS_ON_TRIAL || !canLower)) {
            this.triangles = this.#trial.triangles;
            this.#unavoidableMs = this.#trial.frameMs;
            this.#trial = null;
        } else if (isSlow && this.#beforeRaise) this.#undoRaise();
        else if (this.#trial || (isSlow && canLower)) this.#lower(frameMs);
        else if (this.#fastForMs >= this.#patienceMs) this.#raise();
    }

    /** @param {number} frameMs */
    #lower(frameMs) {
        this.#trial ??= { triangles: this.triangles, frameMs, halvings: 0 };
        this.#trial.halvings++;
        // The budget itself may be far above what this view uses.
        this.triangles = Math.max(Math.round(this.#held / 2), FEWEST_TRIANGLES);
    }

    /** Having overshot, it waits longer before it tries again. */
    #undoRaise() {
        this.triangles = this.#beforeRaise;
        this.#beforeRaise = 0;
        this.#patienceMs = Math.min(2 * this.#patienceMs, LONGEST_PATIENCE_MS);
    }

    #raise() {
        this.#fastForMs = 0;
        if (this.#beforeRaise) this.#patienceMs = FIRST_PATIENCE_MS;
        this.#beforeRaise = this.triangles < this.#most ? this.triangles : 0;
        this.triangles = Math.min(Math.round(this.triangles * RAISE), this.#most);
    }
}
