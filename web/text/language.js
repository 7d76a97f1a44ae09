/**
 * The current language. Each area of the table has a file in this folder with its texts in both languages, so a screen
 * loads only the texts that it imports. `tsc` checks that the languages have the same keys. In the English texts, a
 * parameter's default value is only there to give it a type.
 */
import { load, save } from '../lib/storage.js';
import { Topic } from '../lib/topic.js';

const NAMES = { en: 'English', vi: 'Tiếng Việt' };

/** @type {Topic<void>} */
export const languageChanged = new Topic();

const wanted = [load('language'), ...navigator.languages.map((tag) => tag.split('-')[0])];

/** @type {keyof typeof NAMES} */
let language = wanted.find((code) => code in NAMES) ?? 'en';

export function otherLanguage() {
  /** @type {typeof language} */
  const code = language === 'en' ? 'vi' : 'en';
  return { code, name: NAMES[code] };
}

export function switchLanguage() {
  language = otherLanguage().code;
  save('language', language);
  languageChanged.emit();
}

/**
 * Returns an object that gives an area's texts in whichever language is current when it is read. So read it while
 * drawing, and not when a module loads.
 *
 * @template {Record<string, unknown>} Texts
 * @template {Record<string, unknown>} Base
 * @param {Record<keyof typeof NAMES, Texts>} versions
 * @param {Base} base The texts of another area, which this one includes.
 * @returns {Texts & Base}
 */
export function translated(versions, base) {
  return new Proxy(/** @type {Texts & Base} */ ({}), {
    get: (_, /** @type {string} */ key) => versions[language][key] ?? base[key],
  });
}

/**
 * Looks up the text for a value from the server, in a table that need not have every value.
 *
 * @template T
 * @param {Record<string, T>} texts
 * @param {string} value
 * @returns {T | undefined}
 */
export function textFor(texts, value) {
  return texts[value];
}
