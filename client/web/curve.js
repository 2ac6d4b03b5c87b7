/** The keys that are held for one channel of one frame. */

/** @typedef {{ ticks: Float64Array, values: Float64Array }} Keys With each key's numbers side by side. */

export const TICKS_PER_SECOND = 50;

export class Curve {
    /** From this tick on, the value does not change. */
    restTick = -Infinity;
    /** As of the last `seek`. */
    value;

    /** @type {number[]} */
    #ticks = [];
    /** @type {number[]} */
    #values = [];

    /** @param {number[]} identity Three numbers, or four for a rotation, which is left unnormalised. */
    constructor(identity) {
        this.value = identity;
    }

    /**
     * Replaces the keys from the first new one on, and discards those that `oldestTick` does not need.
     * @param {Keys} keys
     * @param {number} oldestTick
     */
    add(keys, oldestTick) {
        const [ticks, values, width] = [this.#ticks, this.#values, this.value.length];
        ticks.length = this.#countBefore(keys.ticks[0]);
        values.length = ticks.length * width;
        for (const tick of keys.ticks) ticks.push(tick);
        for (const value of keys.values) values.push(value);

        const spent = Math.max(this.#countBefore(oldestTick) - 1, 0);
        ticks.splice(0, spent);
        values.splice(0, spent * width);

        let last = values.length - 1;
        while (last >= width && values[last] === values[last - width]) last--;
        this.restTick = last < width ? -Infinity : ticks[Math.floor(last / width)];
    }

    /** Sets `value`, and returns whether that changed it. @param {number} tick need not be whole */
    seek(tick) {
        const ticks = this.#ticks;
        if (ticks.length === 0) return false;
        const values = this.#values;
        const width = this.value.length;
        const next = this.#countBefore(tick);
        const from = Math.max(next - 1, 0);
        const to = Math.min(next, ticks.length - 1);
        const share = from === to ? 0 : (tick - ticks[from]) / (ticks[to] - ticks[from]);

        let agreement = 0;
        if (width === 4) for (let i = 0; i < 4; i++) agreement += values[4 * from + i] * values[4 * to + i];
        const sign = agreement < 0 ? -1 : 1;
        let hasChanged = false;
        for (let i = 0; i < width; i++) {
            const start = values[from * width + i];
            const end = sign * values[to * width + i];
            // A scale must reach 0 exactly.
            const value = share === 1 ? end : start + share * (end - start);
            hasChanged ||= value !== this.value[i];
            this.value[i] = value;
        }
        return hasChanged;
    }

    /** @param {number} tick */
    #countBefore(tick) {
        let low = 0;
        for (let high = this.#ticks.length; low < high;) {
            const middle = (low + high) >> 1;
            if (this.#ticks[middle] < tick) low = middle + 1;
            else high = middle;
        }
        return low;
    }
}
