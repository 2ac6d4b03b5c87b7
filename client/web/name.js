/** The field for the name that other visitors see. */

import { nameOf } from './camera-link.js';
import { element } from './panel.js';
import { remember } from './storage.js';

/**
 * Returns the name to start with: the link's, or else the last one used.
 * @param {(name: string) => void} changed
 */
export function watchName(changed) {
    const field = /** @type {HTMLInputElement} */ (element('name'));
    /** @param {string} name */
    const choose = (name) => changed((field.value = remember('name', name)));
    field.value = remember('name', nameOf(location.hash) || undefined);
    field.addEventListener('change', () => choose(field.value.trim()));
    addEventListener('hashchange', ({ newURL }) => {
        const name = nameOf(new URL(newURL).hash);
        if (name) choose(name);
    });
    // The form around it would hand the focus to the view after a click, and resend the settings for each letter.
    for (const type of ['pointerup', 'input']) field.addEventListener(type, (event) => event.stopPropagation());
    field.addEventListener('keydown', (event) => {
        if (event.key !== 'Enter' || event.isComposing) return;
        event.preventDefault(); // or the form is submitted, which loads the page again
        element('view').focus();
    });
    return field.value;
}
