/** Other visitors' names, as text over the canvas. */

import { project } from './camera.js';
import { add, clamp, length, subtract } from './vector.js';

/** @import { Camera } from './camera.js' */
/** @import { Visitor } from './messages.js' */
/** @import { Vector } from './vector.js' */

/** @typedef {Visitor & { from: Vector, element: HTMLElement }} Label It glides from `from` to `at`. */

/** The time between the server's messages while anyone moves. */
const GLIDE_MS = 100;

/** @type {(label: Label, share: number) => Vector} */
const pointOf = ({ from, at }, share) => add(from, subtract(at, from), share);

/**
 * Visitors have no ids and may share a name, so each continues the nearest label that bears it.
 * @param {Set<Label>} labels
 * @param {Visitor} visitor
 * @returns {Label | undefined}
 */
function findLabel(labels, { name, at }) {
    const distanceOf = (/** @type {Label} */ label) => length(subtract(label.at, at));
    return [...labels].filter((label) => label.name === name).sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}

export class Labels {
    #layer;
    /** @type {Label[]} */
    #labels = [];
    /** @type {Camera | null} */
    #camera = null;
    #heardMs = 0;
    #frame = 0;

    /** @param {HTMLElement} layer covers the canvas */
    constructor(layer) {
        this.#layer = layer;
    }

    /** Call it when the canvas's size changes too. @param {Camera | null} camera null hides them all */
    setCamera(camera) {
        this.#camera = camera;
        if (this.#labels.length > 0) this.#place();
    }

    /** @param {Visitor[]} visitors */
    setVisitors(visitors) {
        const share = this.#share;
        const unclaimed = new Set(this.#labels);
        this.#labels = visitors.map((visitor) => {
            const label = findLabel(unclaimed, visitor);
            if (!label) return { ...visitor, from: visitor.at, element: this.#addElement(visitor.name) };
            unclaimed.delete(label);
            return { ...label, from: pointOf(label, share), at: visitor.at };
        });
        for (const { element } of unclaimed) element.remove();
        this.#heardMs = performance.now();
        this.#place();
    }

    /** How much of the glide is done. */
    get #share() {
        return clamp((performance.now() - this.#heardMs) / GLIDE_MS, 0, 1);
    }

    /** @param {string} name */
    #addElement(name) {
        const element = document.createElement('span');
        element.textContent = name;
        return this.#layer.appendChild(element);
    }

    #place() {
        const { clientWidth: width, clientHeight: height } = this.#layer;
        const share = this.#share;
        for (const label of this.#labels) {
            const seen = this.#camera && project(this.#camera, pointOf(label, share), width / height);
            label.element.hidden = !seen;
            if (seen) label.element.style.translate = `${seen[0] * width}px ${seen[1] * height}px`;
        }
        cancelAnimationFrame(this.#frame);
        if (share < 1) this.#frame = requestAnimationFrame(() => this.#place());
    }
}
