/** The page's controls, figures and notices. Whatever it is told, it shows as text. */

import { remember } from './storage.js';

/** @import { Rig } from './rig.js' */
/** @import { Choices } from './settings.js' */

/** @typedef {keyof typeof STATES} State */

const STATES = Object.freeze({
    connecting: 'Connecting',
    refining: 'Refining',
    finished: 'View finished',
    reconnecting: 'Reconnecting',
    stopped: 'Stopped',
});

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * A new element. Strings among its children become text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function create(tag, properties = {}, ...children) {
    const made = document.createElement(tag);
    Object.assign(made, properties);
    made.append(...children);
    return made;
}

/**
 * Leaves equal text alone, so that screen readers do not repeat it.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
    if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {string} name */
function input(name) {
    return /** @type {HTMLInputElement} */ (
        /** @type {HTMLFormElement} */ (element('choices')).elements.namedItem(name)
    );
}

/** Sets the choices that suit the device rather than the world as they were last time. */
export function restoreChoices() {
    input('occlusion').checked = remember('occlusion') !== 'off';
    input('budget').value = remember('budget'); // radio buttons ignore a value that none of them has
}

/**
 * A `budget` of null is left to the frame rate.
 * @returns {Omit<Choices, 'triangles'> & { mode: Rig['mode'], occlusion: boolean, budget: number | null }}
 */
export function readChoices() {
    return {
        mode: /** @type {Rig['mode']} */ (input('mode').value),
        profile: /** @type {Choices['profile']} */ (input('profile').value),
        // The slider counts doublings of ray density.
        pixels: 2 ** -input('density').valueAsNumber,
        mesh: input('mesh').value,
        wireframe: input('wireframe').checked,
        occlusion: input('occlusion').checked,
        budget: Number(input('budget').value) || null,
    };
}

/** Brings the panel to life. @param {() => void} changed Called when a choice changes. */
export function watchChoices(changed) {
    element('choices').addEventListener('input', () => {
        const pixels = Number(readChoices().pixels.toPrecision(2));
        setText('pixels', `${pixels} px`);
        input('density').setAttribute('aria-valuetext', `error of ${pixels} px`);
        remember('occlusion', input('occlusion').checked ? 'on' : 'off');
        remember('budget', input('budget').value);
        changed();
    });
    // After a click, the arrow keys should move the camera and not the control.
    element('choices').addEventListener('pointerup', () => setTimeout(() => element('view').focus()));
    element('help-button').addEventListener('click', showHelp);
    /** @type {HTMLDetailsElement} */ (element('panel')).open = matchMedia(
        '(min-width: 640px) and (min-height: 520px)',
    ).matches;
}

export function toggleMode() {
    element(readChoices().mode === 'fly' ? 'orbit' : 'fly').click();
}

export function toggleWalking() {
    if (!element('walk-choice').hidden) element(readChoices().mode === 'walk' ? 'orbit' : 'walk').click();
}

/** Chooses Walk if it is offered, or leaves it. @param {boolean} isWalking */
export function setWalking(isWalking) {
    if (isWalking !== (readChoices().mode === 'walk')) toggleWalking();
}

/** @param {boolean} isOffered */
export function offerWalking(isOffered) {
    if (!isOffered) setWalking(false);
    element('walk-choice').hidden = !isOffered;
}

/** A walker wants the whole view, so the panel folds away. @param {boolean} isWalking */
export function showWalking(isWalking) {
    document.body.classList.toggle('walking', isWalking);
    if (isWalking) element('panel').removeAttribute('open');
}

export function showHelp() {
    /** @type {HTMLDialogElement} */ (element('help')).showModal();
}

/** @param {string} name */
export function showTitle(name) {
    setText('title', name || 'Untitled world');
    document.title = name ? `${name} · conicast` : 'conicast';
}

/** @param {{ isOffered: boolean, isOn: boolean }} headset */
export function showHeadset({ isOffered, isOn }) {
    element('vr').hidden = !isOffered && !isOn;
    setText('vr', isOn ? 'Leave VR' : 'Enter VR');
}

/** @param {State} state */
export function showState(state) {
    element('state').dataset.state = state;
    setText('state', STATES[state]);
}

/** @param {Record<string, number | null>} figures By element id. Null is unknown. */
export function showFigures(figures) {
    for (const [id, value] of Object.entries(figures)) {
        setText(id, value === null ? '–' : Math.round(value).toLocaleString());
    }
}

/** @param {{ heading: string, text: string, canRetry?: boolean } | null} notice */
export function showNotice(notice) {
    element('notice').hidden = !notice;
    element('retry').hidden = !notice?.canRetry;
    setText('notice-heading', notice?.heading ?? '');
    setText('notice-text', notice?.text ?? '');
}
