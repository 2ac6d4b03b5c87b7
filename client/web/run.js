/** The protocol's runs: lists of integers stored as variable-length differences. */

/**
 * Throws if the run is malformed, or if `count` is given and is not how many it holds.
 * @param {Uint8Array} bytes
 * @param {number} [count]
 */
export function decodeRun(bytes, count) {
    if (bytes.length > 0 && bytes[bytes.length - 1] >= 0x80) throw new Error('a run is cut short');
    let found = 0;
    for (let at = 0; at < bytes.length; at++) found += 1 - (bytes[at] >> 7);
    if (found !== (count ?? found)) throw new Error(`a run holds ${found} numbers in place of ${count}`);

    const values = new Float64Array(found);
    for (let i = 0, at = 0, value = 0; i < found; i++) {
        // With its sign bit a difference can take 54 bits, too many for a double, so that comes off first.
        let byte = bytes[at++];
        const isNegative = byte & 1;
        let size = (byte & 0x7f) >> 1;
        for (let weight = 64; byte >= 0x80; weight *= 128) {
            if (weight > 2 ** 48) throw new Error('a number in a run takes more than eight bytes');
            byte = bytes[at++];
            size += (byte & 0x7f) * weight;
        }
        value += isNegative ? -size - 1 : size;
        if (Math.abs(value) >= 2 ** 52) throw new Error('a number in a run is too large');
        values[i] = value;
    }
    return values;
}
