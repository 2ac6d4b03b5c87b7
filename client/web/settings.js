/** From what the user chose to the protocol's `settings`. */

export const PROFILES = Object.freeze({
    uniform: { fovea: 0, slope: 0, sharpen: false },
    desktop: { fovea: 15, slope: 0.05, sharpen: true },
    vr: { fovea: 8, slope: 0.25, sharpen: false },
});

/**
 * @typedef {{ profile: keyof typeof PROFILES, pixels: number, mesh: string, wireframe: boolean, triangles: number }} Choices
 * @typedef {{ pixels: number, fovea: number, slope: number, sharpen: boolean, mesh: string, triangles: number }} Settings
 */

/** @param {Choices} choices @returns {Settings} */
export function settingsOf({ profile, pixels, mesh, wireframe, triangles }) {
    const { fovea, slope, sharpen } = PROFILES[profile];
    // Sharpening would erase the foveation that the wireframe is there to show.
    return { pixels, fovea, slope, sharpen: sharpen && !wireframe, mesh, triangles };
}
