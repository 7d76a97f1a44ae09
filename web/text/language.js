/**
 * @typedef {typeof import('./en/play.js').default & typeof import('./en/pages.js').default
 *   & typeof import('./en/refusals.js').default} Texts
 */
import { load, save } from '../lib/storage.js';

const ENGLISH = { code: 'en', name: 'English' };
const VIETNAMESE = { code: 'vi', name: 'Tiếng Việt' };

const wanted = [load('language'), ...navigator.languages.map((tag) => tag.split('-')[0])];

/** All text, in the current language. Read it while drawing and not when a module loads, since it can change. */
export let t = await fetchTexts(
  wanted.find((code) => code === ENGLISH.code || code === VIETNAMESE.code) ?? ENGLISH.code,
);

export function otherLanguage() {
  return t.code === ENGLISH.code ? VIETNAMESE : ENGLISH;
}

export async function switchLanguage() {
  t = await fetchTexts(otherLanguage().code);
  save('language', t.code);
}

/**
 * Looks up the text for a value from the server. There may be none, since a later release may add values.
 *
 * @template T
 * @param {Record<string, T>} texts
 * @param {string} value
 * @returns {T | undefined}
 */
export function textFor(texts, value) {
  return texts[value];
}

/**
 * @param {string} code
 * @returns {Promise<Texts>}
 */
async function fetchTexts(code) {
  const parts = await Promise.all(['play', 'pages', 'refusals'].map((part) => import(`./${code}/${part}.js`)));
  return Object.assign({}, ...parts.map((part) => part.default));
}
