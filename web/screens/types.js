/**
 * @typedef {object} Visit
 * @property {string} id The id, code or name in the path, if it has one. It is still percent-encoded.
 * @property {AbortSignal} signal Aborts when the visitor leaves.
 * @property {Record<string, any>} memory Survives when the same screen is drawn again, as after a switch of language.
 *
 * @typedef {{title: string, content: HTMLElement}} View
 * @typedef {(visit: Visit) => View | Promise<View>} Screen
 */

export {};
