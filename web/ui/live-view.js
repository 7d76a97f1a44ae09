/**
 * @import {LiveOptions} from '../api/live-query.js'
 * @import {Child} from '../lib/dom.js'
 */
import { liveQuery } from '../api/live-query.js';
import { h } from '../lib/dom.js';
import { fillGuarded } from '../lib/taps.js';

/**
 * Returns an element that always shows the latest answer of `load`. It adds no box to the layout.
 *
 * @template T
 * @param {() => Promise<T>} load
 * @param {(value: T) => Child} draw
 * @param {LiveOptions} options
 */
export async function liveView(load, draw, options) {
  const element = h('div', { class: 'group' });
  const refresh = await liveQuery(load, (value) => fillGuarded(element, draw(value)), options);
  return { element, refresh };
}
