/** The conversation with the server: cameras and settings out, a held set in. */

import { Connection } from './connection.js';
import { Held } from './held.js';
import { Playback } from './playback.js';

/** @import { Camera, ScreenPoint } from './camera.js' */
/** @import { Picked, Update, Visitor, Walker, Welcome } from './messages.js' */
/** @import { Cut } from './cut.js' */
/** @import { Vector } from './vector.js' */
/** @import { Mode } from './playback.js' */
/** @import { Settings } from './settings.js' */

/**
 * @typedef {Camera & { size: [number, number] }} View
 * @typedef {object} Listener
 * @property {(world: Welcome) => void} welcome Should call `setView`.
 * @property {(world: Welcome) => void} change A later welcome has come on the same connection.
 * @property {(visitors: Visitor[]) => void} visitors
 * @property {(picked: Picked) => void} picked The answer to the latest `pick`.
 * @property {(walker: Walker, arrivedMs: number) => void} walker
 * @property {(name: string | null) => void} holding
 * @property {() => void} lose The connection has gone.
 * @property {(held: Held) => void} picture There is something new to draw.
 * @property {(hasNewShapes: boolean) => void} motion The picture goes on moving, or starts to.
 * @property {() => void} status `isFinished`, `trouble` or `notice` may have changed.
 */

/** Inspections and picks go out with cameras, so this paces them too. */
const CAMERA_INTERVAL_MS = Math.ceil(1000 / 30);

/** How long a lost connection's picture may stand in for a new one that is still filling. */
const LONGEST_OVERLAP_MS = 1500;

/** The protocol's limit, and the default of `serve --max-pixels`. */
const MAX_SIDE = 16384;
const MAX_PIXELS = 70e6;

/** A size of the same shape that a server accepts. @param {View['size']} size @returns {View['size']} */
export function acceptableSize([width, height]) {
    const share = Math.min(1, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
    return [Math.max(Math.floor(width * share), 1), Math.max(Math.floor(height * share), 1)];
}

export class Stream {
    /** Whether all has arrived for the latest view and settings. */
    isFinished = false;
    /** Why there is no connection. @type {{ reason: string, willRetry: boolean } | null} */
    trouble = null;
    /** What the server wants shown. Empty for nothing. */
    notice = '';
    playback = new Playback();

    #listener;
    #settings;
    /** Null until the welcome. @type {Held | null} */
    #held = null;
    /** What is on screen, which may be a lost connection's. @type {Held | null} */
    #shown = null;
    /** When this connection's first update came. @type {number | null} */
    #firstUpdateMs = null;
    /** @type {View | null} */
    #view = null;
    /** @type {ScreenPoint} */
    #gaze = [0.5, 0.5];
    /** The keys of `inspect`. */
    #inspection = {};
    /** Those that this connection last sent, as JSON. */
    #sentInspection = '{}';
    /** Not yet sent. @type {{ origin: Vector, direction: Vector } | null} */
    #ray = null;
    #pickId = 0;
    #cameraId = 0;
    #isCameraDue = false;
    #isCoolingDown = false;

    /** @param {URL} url @param {Settings} settings @param {Listener} listener */
    constructor(url, settings, listener) {
        this.#settings = settings;
        this.#listener = listener;
        this.connection = new Connection(url, {
            receive: (message, arrivedMs) => {
                if (message.type === 'update') this.#update(message, arrivedMs);
                else if (message.type === 'visitors') listener.visitors(message.visitors);
                else if (message.type === 'notice') this.#setNotice(message.text);
                else if (message.type === 'picked') this.#picked(message);
                else if (message.type === 'walker') listener.walker(message, arrivedMs);
                else if (message.type === 'holding') listener.holding(message.name ?? null);
                else if (this.#held) this.#change(this.#held, message);
                else this.#welcome(message);
            },
            lose: (reason, willRetry) => {
                this.#held = this.#ray = this.#firstUpdateMs = null;
                this.#sentInspection = '{}';
                this.playback.disconnect();
                this.isFinished = false;
                this.trouble = { reason, willRetry };
                listener.visitors([]);
                listener.lose();
                this.#setNotice('');
            },
        });
    }

    /** @param {Settings} settings */
    setSettings(settings) {
        this.#settings = settings;
        if (!this.#held) return;
        this.connection.send({ type: 'settings', ...settings });
        // A new camera id tells the updates for these settings from those already on their way.
        this.#requestCamera();
    }

    /** @param {View} wanted */
    setView(wanted) {
        const view = { ...wanted, size: acceptableSize(wanted.size) };
        if (JSON.stringify(view) === JSON.stringify(this.#view)) return;
        this.#view = view;
        this.#requestCamera();
    }

    /** @param {{ cut: Cut | null, hide: string[], only: boolean, color: string }} wanted */
    setInspection({ cut, hide, only, color }) {
        const inspection = {
            ...(hide.length > 0 && { hide }),
            ...(only && { only }),
            ...(color !== 'material' && { color }),
            ...(cut && { cut: { [cut.kind]: cut.numbers } }),
        };
        if (JSON.stringify(inspection) === JSON.stringify(this.#inspection)) return;
        this.#inspection = inspection;
        this.#requestCamera();
    }

    /** Asks what a ray meets. Does nothing while there is no connection. @param {Vector} origin @param {Vector} direction */
    pick(origin, direction) {
        if (!this.#held) return;
        this.#pickId++;
        this.#ray = { origin, direction };
        // It must not overtake an inspection or a clock that is waiting its turn.
        if (!this.#isCameraDue) this.#sendPick();
    }

    /** @param {Mode} mode @param {number} [seconds] by default, the present time */
    setClock(mode, seconds) {
        this.playback.ask(mode, seconds);
        this.#requestCamera();
    }

    /** @param {ScreenPoint} gaze */
    setGaze(gaze) {
        if (gaze[0] === this.#gaze[0] && gaze[1] === this.#gaze[1]) return;
        this.#gaze = gaze;
        const isSharpEverywhere = this.isFinished && this.#settings.sharpen;
        if (!isSharpEverywhere) this.#requestCamera();
    }

    /** @param {Welcome} world */
    #welcome(world) {
        this.trouble = null;
        this.#listener.welcome(world);
        this.#held = new Held(world);
        this.setSettings(this.#settings);
    }

    /** @param {Held} held @param {Welcome} world */
    #change(held, world) {
        if (world.materials.length < held.world.materials.length)
            throw new Error('a later welcome has fewer materials');
        const [moved, moves] = [held.world, world].map(({ duration }) => duration !== undefined);
        held.world = world;
        if (moved !== moves && this.playback.mode !== 'live') {
            // A still world has no time bar, so nothing could start a paused clock again.
            if (!moves) this.connection.send({ type: 'clock' });
            this.setClock(moves ? this.playback.mode : 'live');
        }
        this.#listener.change(world);
    }

    /** @param {Picked} picked */
    #picked(picked) {
        if (picked.id === this.#pickId) this.#listener.picked(picked);
    }

    #sendPick() {
        if (this.#ray) this.connection.send({ type: 'pick', id: this.#pickId, ...this.#ray });
        this.#ray = null;
    }

    #sendInspection() {
        const text = JSON.stringify(this.#inspection);
        if (text !== this.#sentInspection) this.connection.send({ type: 'inspect', ...this.#inspection });
        this.#sentInspection = text;
    }

    /** @param {string} text */
    #setNotice(text) {
        this.notice = text;
        this.#listener.status();
    }

    /** @param {Update} update @param {number} arrivedMs */
    #update(update, arrivedMs) {
        const { number, camera, finished, time, batch } = update;
        if (!this.#held) throw new Error('an update came before the welcome');
        if (batch) this.#held.apply(batch, time);
        this.playback.hear(update, arrivedMs, this.connection.roundTripMs);
        // Not left to the next frame, which a background tab never draws.
        this.connection.send({ type: 'ack', update: number });
        // What a finished view is sent as it plays does not make it unfinished.
        const isPlayingOn = this.isFinished && this.playback.clock.isRunning && time !== undefined;
        this.isFinished = finished && camera === this.#cameraId && !this.#isCameraDue;
        const isNews = batch || (this.#held.triangles === 0 ? finished : update.paused);
        if (this.#shown !== this.#held) this.#offer(this.#held, finished, arrivedMs);
        else if (isNews && !isPlayingOn) this.#listener.picture(this.#held);
        else if (time !== undefined)
            this.#listener.motion(batch !== null && batch.drop.length + batch.place.length > 0);
        this.#listener.status();
    }

    /**
     * Until a new connection has about as much to show, the last one's picture stays.
     * @param {Held} held @param {boolean} isFinished @param {number} arrivedMs
     */
    #offer(held, isFinished, arrivedMs) {
        this.#firstUpdateMs ??= arrivedMs;
        const isOverdue = arrivedMs - this.#firstUpdateMs >= LONGEST_OVERLAP_MS;
        const isAsFull = held.triangles >= (this.#shown?.triangles ?? 0);
        if (isFinished || (held.triangles > 0 && (isAsFull || isOverdue))) this.#listener.picture((this.#shown = held));
    }

    #requestCamera() {
        this.#isCameraDue = true;
        this.isFinished = false;
        this.#sendCamera();
        this.#listener.status();
    }

    #sendCamera() {
        if (!this.#isCameraDue || this.#isCoolingDown || !this.#held || !this.#view) return;
        const time = performance.now() / 1000;
        const clock = this.playback.takeMessage(this.#cameraId + 1);
        if (clock && this.#held.world.duration !== undefined) this.connection.send(clock);
        this.#sendInspection();
        this.connection.send({ type: 'camera', id: ++this.#cameraId, time, ...this.#view, gaze: this.#gaze });
        this.#sendPick();
        this.#isCameraDue = false;
        this.#isCoolingDown = true;
        setTimeout(() => {
            this.#isCoolingDown = false;
            this.#sendCamera();
        }, CAMERA_INTERVAL_MS);
    }
}
