/**
 * @import {Query} from '../api/client.js'
 * @import {Page} from '../api/types.js'
 */
import { get } from '../api/client.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../text/language.js';
import { button } from './controls.js';
import { hint, rowList } from './layout.js';

/**
 * Draws a list from the API, with a button that adds its next page.
 *
 * @template T
 * @param {string} path
 * @param {Query} query
 * @param {(item: T) => HTMLElement} toRow
 * @param {string} whenEmpty
 */
export async function pagedList(path, query, toRow, whenEmpty) {
  const element = h('div', { class: 'stack' });
  let isExtended = false;

  /** @type {(cursor?: string) => Promise<Page<T>>} */
  const fetchPage = (cursor) => get(path, { ...query, cursor });

  /** @type {(earlier: HTMLElement[], added: Page<T>) => void} */
  const draw = (earlier, { items, next_cursor }) => {
    const rows = [...earlier, ...items.map(toRow)];
    const more = next_cursor && button(t.common.more, async () => draw(rows, await fetchPage(next_cursor)));
    fill(element, rows.length ? rowList(rows) : hint(whenEmpty), more);
    isExtended = earlier.length > 0;
    if (isExtended) rows[earlier.length]?.querySelector('a')?.focus();
  };

  let firstPage = '';
  /** Fetches the first page again. An unchanged list is not redrawn, so the reader keeps their place. */
  const reload = async () => {
    const fresh = await fetchPage();
    if (JSON.stringify(fresh) !== firstPage) draw([], fresh);
    firstPage = JSON.stringify(fresh);
  };
  await reload();
  /** Like `reload`, but does nothing once the reader has asked for more pages, which a reload would drop. */
  const refresh = async () => isExtended || reload();
  return { element, reload, refresh };
}
