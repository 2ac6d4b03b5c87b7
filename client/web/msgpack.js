/** As much of MessagePack as the protocol needs: all of it but extension types, which read as null. */

const MAX_NESTING = 64;
const textDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
const textEncoder = new TextEncoder();

class Reader {
    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.bytes = bytes;
        this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
        this.at = 0;
    }

    /** Steps over `size` bytes and returns where they start. @param {number} size */
    advance(size) {
        if (size > this.bytes.length - this.at) throw new Error('a MessagePack value is cut short');
        this.at += size;
        return this.at - size;
    }

    /** @param {number} size */
    take(size) {
        return this.bytes.subarray(this.advance(size), this.at);
    }

    /** @param {number} size in bytes @param {boolean} [signed] */
    integer(size, signed = false) {
        const start = this.advance(size);
        let value = signed ? this.view.getInt8(start) : this.bytes[start];
        for (let i = 1; i < size; i++) value = value * 256 + this.bytes[start + i];
        return value;
    }

    /** @param {number} count @param {number} depth */
    array(count, depth) {
        const items = [];
        while (items.length < count) items.push(this.value(depth + 1));
        return items;
    }

    /** @param {number} count @param {number} depth */
    map(count, depth) {
        /** @type {Record<string, unknown>} */
        const map = {};
        for (let i = 0; i < count; i++) {
            const key = this.value(depth + 1);
            const value = this.value(depth + 1);
            if (typeof key === 'string' && key !== '__proto__') map[key] = value;
        }
        return map;
    }

    /** @param {number} size */
    extension(size) {
        this.advance(1 + size);
        return null;
    }

    /** @param {number} depth @returns {unknown} */
    value(depth) {
        if (depth > MAX_NESTING) throw new Error('a MessagePack value is nested too deeply');
        const tag = this.integer(1);
        if (tag < 0x80) return tag;
        if (tag < 0x90) return this.map(tag - 0x80, depth);
        if (tag < 0xa0) return this.array(tag - 0x90, depth);
        if (tag < 0xc0) return textDecoder.decode(this.take(tag - 0xa0));
        if (tag === 0xc0) return null;
        if (tag === 0xc1) throw new Error('byte c1 is not MessagePack');
        if (tag < 0xc4) return tag === 0xc3;
        if (tag < 0xc7) return this.take(this.integer(1 << (tag - 0xc4)));
        if (tag < 0xca) return this.extension(this.integer(1 << (tag - 0xc7)));
        if (tag === 0xca) return this.view.getFloat32(this.advance(4));
        if (tag === 0xcb) return this.view.getFloat64(this.advance(8));
        if (tag < 0xd0) return this.integer(1 << (tag - 0xcc));
        if (tag < 0xd4) return this.integer(1 << (tag - 0xd0), true);
        if (tag < 0xd9) return this.extension(1 << (tag - 0xd4));
        if (tag < 0xdc) return textDecoder.decode(this.take(this.integer(1 << (tag - 0xd9))));
        if (tag < 0xde) return this.array(this.integer(2 << (tag - 0xdc)), depth);
        if (tag < 0xe0) return this.map(this.integer(2 << (tag - 0xde)), depth);
        return tag - 0x100;
    }
}

/**
 * Throws unless `bytes` is exactly one value. A `bin` comes back as a view of `bytes`.
 * @param {Uint8Array} bytes
 */
export function decode(bytes) {
    const reader = new Reader(bytes);
    const value = reader.value(0);
    if (reader.at !== bytes.length) throw new Error('bytes follow a MessagePack value');
    return value;
}

/**
 * Writes `short + count` where that fits under `limit`, and else `long` and a 32-bit count.
 * @type {(out: number[], count: number, short: number, limit: number, long: number) => void}
 */
function writeCount(out, count, short, limit, long) {
    if (count < limit) out.push(short + count);
    else out.push(long, count >>> 24, (count >>> 16) & 255, (count >>> 8) & 255, count & 255);
}

/** @param {number[]} out @param {unknown} value */
function write(out, value) {
    if (value === null) {
        out.push(0xc0);
    } else if (typeof value === 'boolean') {
        out.push(value ? 0xc3 : 0xc2);
    } else if (typeof value === 'number' && value === value >>> 0) {
        writeCount(out, value, 0, 0x80, 0xce);
    } else if (typeof value === 'number') {
        const bytes = new Uint8Array(8);
        new DataView(bytes.buffer).setFloat64(0, value);
        out.push(0xcb, ...bytes);
    } else if (typeof value === 'string') {
        const bytes = textEncoder.encode(value);
        writeCount(out, bytes.length, 0xa0, 32, 0xdb);
        for (const byte of bytes) out.push(byte);
    } else if (Array.isArray(value)) {
        writeCount(out, value.length, 0x90, 16, 0xdd);
        for (const item of value) write(out, item);
    } else if (typeof value === 'object') {
        const entries = Object.entries(value);
        writeCount(out, entries.length, 0x80, 16, 0xdf);
        for (const item of entries.flat()) write(out, item);
    } else {
        throw new Error(`MessagePack cannot hold a value of type ${typeof value}`);
    }
}

/** Encodes anything that JSON could hold. @param {unknown} value */
export function encode(value) {
    /** @type {number[]} */
    const out = [];
    write(out, value);
    return Uint8Array.from(out);
}
