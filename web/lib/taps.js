/**
 * Keeps a tap from landing on a control that the player did not aim at. A control that has just appeared or moved
 * ignores the pointer for a moment, which also swallows the second half of a double tap. The keyboard is not affected.
 *
 * @import {Child} from './dom.js'
 */
import { fill } from './dom.js';

const GUARD_TIME = 600;

/** @type {WeakMap<Element, {until: number, timer: number}>} */
const guards = new WeakMap();

/**
 * Guards a link or a button, or all those within an element.
 *
 * @param {Element} element
 * @param {number} [duration]
 */
export function guardTaps(element, duration = GUARD_TIME) {
  clearTimeout(guards.get(element)?.timer);
  element.classList.add('tap-guard');
  const timer = setTimeout(() => element.classList.remove('tap-guard'), duration);
  guards.set(element, { until: performance.now() + duration, timer });
}

/**
 * Like `fill`, and then guards every control on the page that is new or has moved. A control that is drawn again in the
 * same place needs an id to be recognised.
 *
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fillGuarded(parent, ...children) {
  const before = controls();
  fill(parent, ...children);
  for (const [key, { element, place }] of controls()) {
    const earlier = before.get(key);
    if (earlier?.place !== place) guardTaps(element);
    else if (earlier.element !== element) inheritGuard(element, earlier.element);
  }
}

/**
 * @param {Element} element
 * @param {Element} replaced
 */
function inheritGuard(element, replaced) {
  const until = guards.get(replaced)?.until ?? 0;
  if (replaced.classList.contains('tap-guard')) guardTaps(element, until - performance.now());
}

function controls() {
  const entries = [...document.querySelectorAll('a, button')].map((element) => {
    const { x, y } = element.getBoundingClientRect();
    return /** @type {const} */ ([element.id || element, { element, place: `${Math.round(x)} ${Math.round(y)}` }]);
  });
  return new Map(entries);
}
