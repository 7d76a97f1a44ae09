/** Keeps JSON values in `localStorage`, or in memory if the browser refuses to store them. */
import { PREFIX } from './urls.js';

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** Two servers under different prefixes of one host must not share logins. @param {string} name */
export const scoped = (name) => PREFIX + name;

/**
 * @param {string} key
 * @returns {any}
 */
export function load(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(scoped(key)) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value `undefined` removes it.
 */
export function save(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(scoped(key));
    else localStorage.setItem(scoped(key), JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}
