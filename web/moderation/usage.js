/** @import {Usage} from '../api/types.js' */
import { h } from '../lib/dom.js';
import { t } from '../text/moderation.js';
import { columnHeadings, headedRow, hint, panel } from '../ui/layout.js';

/** @param {Usage} usage */
export function usagePanel({ days, database_bytes }) {
  const text = t.moderation.usage;
  const columns = /** @type {(keyof typeof text.columns)[]} */ (Object.keys(text.columns));
  const head = columnHeadings([text.day, ...Object.values(text.columns)]);

  /** @param {Usage['days'][number]} use */
  function line(use) {
    const day = new Date(use.day).toLocaleDateString(t.code, { day: 'numeric', month: 'short', timeZone: 'UTC' });
    return headedRow([day, ...columns.map((name) => use[name].toLocaleString(t.code))]);
  }

  const size = (database_bytes / 1e6).toLocaleString(t.code, {
    style: 'unit',
    unit: 'megabyte',
    maximumFractionDigits: 0,
  });
  const table = h('table', { class: 'numbers' }, head, h('tbody', {}, days.map(line)));
  return panel(text.title, h('p', {}, text.database(size)), hint(text.about), table);
}
