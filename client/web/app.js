/** Joins the stream, the stage, the camera and the panel. */

import { Budget } from './budget.js';
import { cameraOf, hashOf, isWalkIn, timeOf, tokenOf } from './camera-link.js';
import { isUsable } from './camera.js';
import { Hand } from './hand.js';
import { Headset } from './headset.js';
import { Inspector } from './inspector.js';
import { watchKeys } from './keys.js';
import { Labels } from './labels.js';
import { watchName } from './name.js';
import { pinholeOf } from './orthographic.js';
import * as panel from './panel.js';
import { Player } from './player.js';
import { watchClicks, watchGaze, watchPointers } from './pointers.js';
import { Rig } from './rig.js';
import { settingsOf } from './settings.js';
import { Stage } from './stage.js';
import { Stream } from './stream.js';
import { Stroll } from './stroll.js';
import { toggleLock, watchWalkControls } from './walk-controls.js';

/** @import { ScreenPoint } from './camera.js' */
/** @import { Welcome } from './messages.js' */
/** @import { Mode } from './playback.js' */
/** @import { Sources } from './program.js' */

/** Browsers limit how often a page may rewrite its address. */
const LINK_DELAY_MS = 350;
const RATE_INTERVAL_MS = 1000;
/** How often the time is shown while it passes with nothing to draw. */
const TIME_INTERVAL_MS = 100;

export class App {
    #canvas;
    #stage;
    #stream;
    #player;
    /** Null until the first welcome. @type {Rig | null} */
    #rig = null;
    /** Likewise. @type {Headset | null} */
    #headset = null;
    /** Likewise. @type {Inspector | null} */
    #inspector = null;
    /** Likewise. @type {Stroll | null} */
    #stroll = null;
    /** Likewise. @type {Hand | null} */
    #hand = null;
    #labels = new Labels(panel.element('labels'));
    #choices = panel.readChoices();
    #budget = new Budget();
    /** @type {ScreenPoint | null} */
    #pointer = null;
    #linkTimer = 0;

    /** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} gl @param {Sources} sources */
    constructor(canvas, gl, sources) {
        const status = () => this.#showStatus();
        this.#canvas = canvas;
        this.#stream = new Stream(new URL('stream', document.baseURI), this.#settings, {
            welcome: (world) => this.#enter(world),
            change: (world) => this.#change(world),
            visitors: (visitors) => this.#labels.setVisitors(visitors),
            picked: (picked) => this.#inspector?.probe.answer(picked),
            walker: (walker, arrivedMs) => this.#stroll?.hear(walker, arrivedMs),
            holding: (name) => this.#hand?.hear(name),
            lose: () => {
                this.#stroll?.disconnect();
                this.#hand?.disconnect();
            },
            picture: (held) => {
                this.#stage.show({ held });
                this.#inspector?.pictureChanged(held);
            },
            motion: (hasNewShapes) => this.#stage.animate(hasNewShapes),
            status,
        });
        const { playback } = this.#stream;
        this.#stage = new Stage(canvas, gl, sources, playback.clock, {
            resize: () => this.#sendView(),
            frame: (timeMs) => this.#stroll?.moveCamera(timeMs),
            drawn: (intervalMs) => this.#adaptBudget(intervalMs),
            status,
        });
        this.#player = new Player(playback, (mode, seconds) => this.#setClock(mode, seconds));
    }

    start() {
        const { connection } = this.#stream;
        panel.watchChoices(() => this.#applyChoices());
        watchGaze(this.#canvas, (pointer) => {
            this.#pointer = pointer;
            this.#sendGaze();
        });
        panel.element('retry').addEventListener('click', () => connection.open());
        document.addEventListener('visibilitychange', () => {
            if (!document.hidden && this.#stream.trouble?.willRetry) connection.open();
        });
        connection.token = tokenOf(location);
        connection.name = watchName((name) => connection.rename(name));
        // Pasting the whole link over one that lacks its token does not load the page again.
        addEventListener('hashchange', () => {
            const token = tokenOf(location);
            if (!token || token === connection.token) return;
            connection.token = token;
            connection.open();
        });
        this.#watchRate();
        this.#watchTime();
        connection.open();
    }

    /** A reconnection keeps the camera, unless it finds another world. @param {Welcome} world */
    #enter(world) {
        this.#player.duration = world.duration;
        if (this.#rig) {
            const isAnother = world.name !== this.#rig.world.name;
            this.#rig.world = world;
            if (isAnother) {
                this.#stream.setClock('live');
                this.#inspector?.reset();
                this.#rig.goHome();
                this.#headset?.standAtCamera();
            }
        } else {
            const linked = cameraOf(location.hash, world.camera);
            const camera = linked && isUsable(pinholeOf(linked, world.bounds)) ? linked : world.camera;
            this.#rig = new Rig(world, camera, this.#stage, () => this.#cameraMoved());
            this.#inspector = new Inspector(this.#rig, this.#stage, this.#stream, () => this.#writeLink());
            this.#stroll = new Stroll(this.#rig, this.#stream.connection, {
                stir: () => this.#stage.animate(),
                refuse: () => panel.setWalking(false),
            });
            this.#hand = new Hand(this.#rig, this.#stream.connection);
            this.#rig.mode = this.#choices.mode;
            this.#watchControls(this.#rig, this.#inspector, this.#stroll, this.#hand);
            this.#watchHeadset(this.#rig, this.#stroll, this.#hand);
            this.#stage.show({ camera, hasOcclusion: this.#choices.occlusion });
            panel.offerWalking(world.walk !== undefined);
            panel.setWalking(isWalkIn(location.hash));
        }
        this.#showWorld(world);
        this.#stroll?.connect();
        this.#sendView();
    }

    /** The camera stays, whatever has changed. @param {Welcome} world */
    #change(world) {
        this.#player.duration = world.duration;
        if (this.#rig) this.#rig.world = world;
        this.#showWorld(world);
        this.#stage.show({});
        this.#sendView(); // an orthographic view's pinhole follows the bounds
    }

    /** @param {Welcome} world */
    #showWorld(world) {
        this.#inspector?.worldChanged();
        this.#hand?.show();
        panel.showTitle(world.name);
        panel.offerWalking(world.walk !== undefined);
    }

    /** @param {Rig} rig @param {Inspector} inspector @param {Stroll} stroll @param {Hand} hand */
    #watchControls(rig, inspector, stroll, hand) {
        /** @type {ScreenPoint} */
        const centre = [0.5, 0.5];
        watchPointers(this.#canvas, rig);
        watchClicks(
            this.#canvas,
            (point) => inspector.probe.ask(point),
            (point) => hand.click(point),
        );
        watchWalkControls(rig, stroll);
        const shortcuts = {
            f: () => rig.frameAll(),
            h: () => rig.goHome(),
            ' ': () => this.#player.toggle(),
            m: panel.toggleMode,
            x: () => panel.element('wireframe').click(),
            '?': panel.showHelp,
            v: panel.toggleWalking,
            l: () => stroll.isOn && toggleLock(),
            t: () => hand.toggle((stroll.isOn ? null : this.#pointer) ?? centre),
            enter: () => hand.click(centre) || inspector.probe.ask(centre),
            ...inspector.shortcuts,
        };
        watchKeys(rig, stroll, shortcuts, { Space: () => stroll.jump(), KeyE: () => hand.toggle(centre) });
        panel.element('grab').addEventListener('click', () => hand.toggle(stroll.isOn ? centre : rig.aim));
        panel.element('frame-all').addEventListener('click', () => rig.frameAll());
        panel.element('home').addEventListener('click', () => rig.goHome());
        addEventListener('hashchange', ({ newURL }) => {
            const home = rig.world.camera;
            rig.moveTo(cameraOf(new URL(newURL).hash, home) ?? home);
            inspector.follow(new URL(newURL).hash);
            panel.setWalking(isWalkIn(new URL(newURL).hash));
        });
    }

    /** @param {Rig} rig @param {Stroll} stroll @param {Hand} hand */
    #watchHeadset(rig, stroll, hand) {
        let wasOn = false;
        const headset = (this.#headset = new Headset(this.#stage, rig, stroll, {
            trigger: (ray) => hand.use(ray),
            view: () => this.#sendView(),
            status: () => {
                panel.showHeadset(headset);
                if (headset.isOn !== wasOn) this.#sendSettings();
                wasOn = headset.isOn;
                this.#showStatus();
            },
        }));
        panel.element('vr').addEventListener('click', () => headset.toggle());
    }

    #cameraMoved() {
        const rig = /** @type {Rig} */ (this.#rig);
        if (this.#headset) this.#headset.failure = null; // its notice has been seen
        // Home is a place to walk on from. Any other move of the eye ends the walk.
        if (this.#stroll?.isOn && rig.camera === rig.world.camera) this.#stroll.start();
        else if (this.#stroll?.isDisplaced) panel.setWalking(false);
        this.#stage.show({ camera: rig.camera });
        this.#sendView();
        this.#writeLink();
    }

    /** @param {Mode} mode @param {number} [seconds] */
    #setClock(mode, seconds) {
        this.#stream.setClock(mode, seconds);
        this.#writeLink();
    }

    #watchTime() {
        const { playback } = this.#stream;
        /** @param {string} hash */
        const follow = (hash) => {
            const seconds = timeOf(hash);
            if (seconds !== null) this.#stream.setClock('paused', seconds);
            else if (playback.mode === 'paused') this.#stream.setClock('live');
        };
        follow(location.hash);
        addEventListener('hashchange', ({ newURL }) => follow(new URL(newURL).hash));
        setInterval(() => playback.clock.isRunning && this.#stage.animate(), TIME_INTERVAL_MS);
    }

    #writeLink() {
        const rig = this.#rig;
        if (this.#linkTimer || !rig) return;
        this.#linkTimer = setTimeout(() => {
            this.#linkTimer = 0;
            const { connection, playback } = this.#stream;
            const seconds = playback.mode === 'paused' ? playback.seconds : null;
            const rest = `${this.#stroll?.isOn ? '&mode=walk' : ''}${this.#inspector?.link ?? ''}`;
            const hash = hashOf(rig.camera, connection.token, seconds) + rest;
            history.replaceState(null, '', hash);
        }, LINK_DELAY_MS);
    }

    #sendView() {
        if (!this.#rig) return;
        this.#labels.setCamera(this.#headset?.isOn ? null : this.#rig.camera);
        this.#stream.setView(this.#headset?.view ?? { ...this.#rig.pinhole, size: this.#stage.size });
        this.#inspector?.viewChanged();
    }

    get #profile() {
        return this.#headset?.isOn ? 'vr' : this.#choices.profile;
    }

    get #settings() {
        const triangles = this.#choices.budget ?? this.#budget.triangles;
        return settingsOf({ ...this.#choices, profile: this.#profile, triangles });
    }

    #sendSettings() {
        this.#stream.setSettings(this.#settings);
        this.#sendGaze();
    }

    /** @param {number | null} intervalMs */
    #adaptBudget(intervalMs) {
        if (!this.#choices.budget && this.#budget.hear(intervalMs, this.#stage.triangles)) this.#sendSettings();
    }

    #sendGaze() {
        this.#stream.setGaze((this.#profile === 'desktop' ? this.#pointer : null) ?? [0.5, 0.5]);
    }

    #applyChoices() {
        const before = this.#choices;
        const choices = (this.#choices = panel.readChoices());
        if (this.#rig) this.#rig.mode = choices.mode;
        if ((choices.mode === 'walk') !== (before.mode === 'walk')) this.#setWalking(choices.mode === 'walk');
        if (choices.wireframe !== before.wireframe) this.#stage.show({ isWireframe: choices.wireframe });
        if (choices.budget !== before.budget) this.#budget = new Budget();
        if (choices.occlusion !== before.occlusion) this.#stage.show({ hasOcclusion: choices.occlusion });
        else if (choices.mode === before.mode) this.#sendSettings();
        this.#showStatus();
    }

    /** @param {boolean} isWalking */
    #setWalking(isWalking) {
        if (isWalking) this.#stroll?.start();
        else this.#stroll?.stop();
        if (document.pointerLockElement) toggleLock();
        panel.showWalking(isWalking);
        this.#writeLink();
    }

    #watchRate() {
        const { connection } = this.#stream;
        let before = { bytes: 0, timeMs: performance.now() };
        setInterval(() => {
            const now = { bytes: connection.bytesReceived, timeMs: performance.now() };
            const rate = (8 * (now.bytes - before.bytes)) / (now.timeMs - before.timeMs);
            panel.showFigures({ rate, 'round-trip': connection.roundTripMs });
            before = now;
        }, RATE_INTERVAL_MS);
    }

    #showStatus() {
        const { failure, isLost, isCurrent, triangles, drawCalls } = this.#stage;
        const { trouble, isFinished, notice } = this.#stream;
        panel.showFigures({ triangles, 'triangle-budget': this.#settings.triangles, 'draw-calls': drawCalls });
        this.#player.show();
        if (failure) {
            panel.showState('stopped');
            panel.showNotice({ heading: 'Cannot draw', text: `Drawing stopped because ${failure}.` });
        } else if (trouble) {
            const heading = trouble.willRetry ? 'Reconnecting…' : 'Disconnected';
            panel.showState(trouble.willRetry ? 'reconnecting' : 'stopped');
            panel.showNotice({ heading, text: trouble.reason, canRetry: true });
        } else {
            if (this.#rig) panel.showState(isFinished && isCurrent ? 'finished' : 'refining');
            const text = 'The browser took the GPU away. The picture returns when it is given back.';
            const refusal = this.#headset?.failure;
            if (isLost) panel.showNotice({ heading: 'Graphics paused', text });
            else if (refusal) panel.showNotice({ heading: 'Cannot enter VR', text: refusal });
            else panel.showNotice(notice ? { heading: 'From the server', text: notice } : null);
        }
    }
}
