/** What the browser keeps between visits. */

/**
 * Keeps a value, if one is given, and returns the one that is kept. Empty for none.
 * @param {string} key
 * @param {string} [value]
 */
export function remember(key, value) {
    try {
        if (value !== undefined) localStorage.setItem(`conicast.${key}`, value);
        return localStorage.getItem(`conicast.${key}`) ?? '';
    } catch {
        return value ?? ''; // the browser forbids storage
    }
}
