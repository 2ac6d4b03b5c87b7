/** Starts the page, or says why it cannot. */

import { App } from './app.js';
import { element, restoreChoices, showNotice, showState } from './panel.js';
import { fetchShaders } from './program.js';
import { Stage } from './stage.js';

/** @param {string} heading @param {string} text */
function giveUp(heading, text) {
    showState('stopped');
    showNotice({ heading, text });
}

restoreChoices();
const canvas = /** @type {HTMLCanvasElement} */ (element('view'));
const gl = Stage.contextOf(canvas);
if (gl) {
    fetchShaders()
        .then((sources) => new App(canvas, gl, sources).start())
        .catch((error) => giveUp('The page could not start', `${error.message}. Reload it to try again.`));
} else {
    giveUp(
        'WebGL2 is not available',
        'This page draws with WebGL2. Turn on hardware acceleration, or try another browser.',
    );
}
