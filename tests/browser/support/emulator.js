// An emulated headset, for `prepare`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { ROOT } from './server.js';

/** Far wider than a person's, so that the eyes' pictures are many pixels apart. */
export const EYE_GAP = 0.6;

export const EMULATOR = `${readFileSync(join(ROOT, 'node_modules/iwer/build/iwer.min.js'))};
    window.device = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true, ipd: ${EYE_GAP}, fovy: Math.PI / 2 });
    device.installRuntime({ forceInstall: true });`;
