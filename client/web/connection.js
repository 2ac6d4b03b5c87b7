/** A WebSocket to the server that delivers messages in order, and comes back when it is lost. */

import { readMessage, VERSION } from './messages.js';
import { encode } from './msgpack.js';

/** @import { Holding, Notice, Picked, Update, Visitors, Walker, Welcome } from './messages.js' */

/**
 * @typedef {Welcome | Update | Notice | Visitors | Picked | Walker | Holding} News
 * @typedef {object} Listener
 * @property {(message: News, arrivedMs: number) => void} receive
 * May throw, to refuse the message.
 * @property {(reason: string, willRetry: boolean) => void} lose
 */

const PING_MS = 2000;
/** Counted in pings and not in seconds, since a background tab's timers may stop for any time. */
const SILENT_PINGS_ALLOWED = 15;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 8000;
/** A connection that has streamed this long has proved sound, though a moving view never finishes. */
const SOUND_MS = 2000;
const HEALTH_PATIENCE_MS = 2000;

const UNREACHED = 'The server cannot be reached.';
const REFUSED =
    'The server is up, but the stream was refused. Behind a proxy, give the server this address ' +
    'with --public-url, and let WebSockets through.';

/** A browser does not say why a WebSocket failed to open, so this asks whether the server is there. @param {URL} url */
async function diagnose(url) {
    const signal = AbortSignal.timeout(HEALTH_PATIENCE_MS);
    const answer = await fetch(url, { cache: 'no-store', signal }).catch(() => null);
    return answer?.ok ? REFUSED : UNREACHED;
}

export class Connection {
    /** For the next hello. Empty for none. */
    token = '';
    /** Likewise. */
    name = '';
    bytesReceived = 0;
    /** @type {number | null} */
    roundTripMs = null;

    #url;
    #healthUrl;
    #listener;
    /** @type {WebSocket | null} */
    #socket = null;
    #silentPings = 0;
    #retryMs = FIRST_RETRY_MS;
    #retryTimer = 0;
    /** When this connection's first update came. @type {number | null} */
    #firstUpdateMs = null;

    /** @param {URL} url with the scheme http or https @param {Listener} listener */
    constructor(url, listener) {
        this.#url = url.href.replace(/^http/, 'ws');
        this.#healthUrl = new URL('readyz', url);
        this.#listener = listener;
        setInterval(() => this.#ping(), PING_MS);
    }

    /** Connects now, unless it is connected or connecting. */
    open() {
        if (this.#socket) return;
        clearTimeout(this.#retryTimer);
        this.#silentPings = 0;
        this.#firstUpdateMs = null;
        const socket = (this.#socket = new WebSocket(this.#url, 'conicast'));
        socket.binaryType = 'arraybuffer';

        // Inflating is asynchronous, so each event waits for those before it.
        let queue = Promise.resolve();
        /** @param {() => void | Promise<void>} job */
        const inTurn = (job) => {
            queue = queue
                .then(() => (socket === this.#socket ? job() : undefined))
                .catch((error) =>
                    this.#close(socket, `The server's stream cannot be read: ${error.message}.`, false),
                );
        };
        let wasOpen = false;
        socket.onopen = () => {
            wasOpen = true;
            const { token, name } = this;
            this.send({ type: 'hello', version: VERSION, ...(token && { token }), ...(name && { name }) });
            this.#ping();
        };
        socket.onmessage = ({ data }) => {
            const arrivedMs = performance.now();
            inTurn(() => this.#receive(socket, new Uint8Array(data), arrivedMs));
        };
        socket.onclose = () =>
            inTurn(async () => this.#close(socket, wasOpen ? UNREACHED : await diagnose(this.#healthUrl), true));
    }

    /** Only a hello carries a name, so this connects anew. @param {string} name */
    rename(name) {
        if (name === this.name) return;
        this.name = name;
        if (this.#socket) this.#close(this.#socket, 'Your name has changed.', true);
        this.open();
    }

    /**
     * Does nothing while there is no connection.
     * @param {{ type: string } & Record<string, unknown>} message
     */
    send(message) {
        if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(encode(message));
    }

    /** @param {WebSocket} socket @param {Uint8Array} bytes @param {number} arrivedMs */
    async #receive(socket, bytes, arrivedMs) {
        this.bytesReceived += bytes.length;
        this.#silentPings = 0;
        const message = await readMessage(bytes);
        if (!message || socket !== this.#socket) return;
        if (message.type === 'pong') this.roundTripMs = arrivedMs - message.time;
        else if (message.type === 'error') this.#close(socket, message.reason, message.retry);
        else this.#listener.receive(message, arrivedMs);
        if (message.type !== 'update') return;
        this.#firstUpdateMs ??= arrivedMs;
        if (message.finished || arrivedMs - this.#firstUpdateMs >= SOUND_MS) this.#retryMs = FIRST_RETRY_MS;
    }

    #ping() {
        if (this.#socket && ++this.#silentPings > SILENT_PINGS_ALLOWED) {
            this.#close(this.#socket, 'The server has stopped answering.', true);
        }
        this.send({ type: 'ping', time: performance.now() });
    }

    /** @param {WebSocket} socket @param {string} reason @param {boolean} willRetry */
    #close(socket, reason, willRetry) {
        if (socket !== this.#socket) return;
        socket.close();
        this.#socket = null;
        this.roundTripMs = null;
        if (willRetry) {
            // The jitter keeps a restarted server's viewers from all returning at once.
            this.#retryTimer = setTimeout(() => this.open(), this.#retryMs * (0.75 + Math.random() / 2));
            this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
        }
        this.#listener.lose(reason, willRetry);
    }
}
