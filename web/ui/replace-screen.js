import { fillGuarded } from '../lib/taps.js';

/**
 * Shows another view in place of the screen that an element is on.
 *
 * @param {HTMLElement} element
 * @param {{content: HTMLElement}} view
 */
export function replaceScreen(element, view) {
  const page = element.closest('.page');
  if (page instanceof HTMLElement) fillGuarded(page, [...view.content.children]);
}
