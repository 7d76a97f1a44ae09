/**
 * @import {Query} from '../api/client.js'
 * @import {LiveOptions} from '../api/live-query.js'
 * @import {Page} from '../api/types.js'
 * @import {Leaf} from '../lib/dom.js'
 */
import { get } from '../api/client.js';
import { t } from '../text/common.js';
import { button } from './controls.js';
import { hint } from './layout.js';
import { liveView } from './live-view.js';
import { rowList } from './rows.js';

/**
 * Draws a list from the API, with a button that adds its next page. Every page that is shown stays current.
 *
 * @template T
 * @param {{path: string, query?: Query, whenEmpty: string, extend?: (items: T[]) => Promise<T[]>} & LiveOptions} options
 *   `extend` may add to the items, each time that they are fetched.
 * @param {(item: T, index: number, all: T[]) => Leaf | Leaf[]} toRow
 */
export async function pagedList({ path, query, whenEmpty, extend, ...live }, toRow) {
  let pagesShown = 1;

  /** @returns {Promise<{items: T[], hasMore: boolean}>} */
  async function load() {
    const items = [];
    let cursor;
    for (let count = 0; count < pagesShown; count++) {
      /** @type {Page<T>} */
      const page = await get(path, { ...query, cursor });
      items.push(...page.items);
      cursor = page.next_cursor;
      if (!cursor) break;
    }
    return { items: extend ? await extend(items) : items, hasMore: Boolean(cursor) };
  }

  async function showMore() {
    const rows = () => list.element.querySelectorAll('.row');
    const firstNew = rows().length;
    pagesShown++;
    await list.refresh();
    rows()[firstNew]?.querySelector('a')?.focus();
  }

  /** @param {{items: T[], hasMore: boolean}} shown */
  const draw = ({ items, hasMore }) => [
    items.length ? rowList(items.flatMap(toRow)) : hint(whenEmpty),
    hasMore && button(t.common.more, showMore, { id: `more${path}` }),
  ];
  const list = await liveView(load, draw, live);
  return list;
}
