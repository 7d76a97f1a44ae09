/**
 * A player's skill apart from their luck, where they lose tricks, and both by month. Every bar only repeats a number
 * that stands beside it, so a screen reader skips the bars.
 *
 * @import {Insights} from '../api/types.js'
 * @import {Child} from '../lib/dom.js'
 */
import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { t } from '../text/insights.js';
import { columnHeadings, headedRow, hint, panel } from './layout.js';

useStyles('players');
useStyles('insights');

const MOST_MONTHS = 12;

/** A trend's bars are drawn to a scale of at least this many tricks a hand, so that a small one looks small. */
const SMALLEST_SCALE = 0.5;

/** @param {Insights} insights */
export function insightsPanel(insights) {
  const text = t.insights;
  const { hands, tricks, par, over_par, luck, months, incomplete } = insights;
  if (!hands) return incomplete && panel(text.title, hint(text.incomplete));

  /** @type {(label: string, total: number) => HTMLElement} */
  const figure = (label, total) => h('div', {}, h('dt', {}, label), h('dd', {}, perHand(total, hands)));
  return panel(
    text.title,
    h('dl', { class: 'figures two' }, figure(text.skillAHand, over_par), figure(text.luckAHand, luck)),
    h('p', {}, text.totals(hands, tricks, par)),
    hint(text.about),
    incomplete && hint(text.incomplete),
    lossTable(insights),
    monthTable(months.slice(-MOST_MONTHS).reverse()),
  );
}

/**
 * @param {number} total
 * @param {number} hands
 */
function perHand(total, hands) {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return (total / hands).toLocaleString(t.code, { ...digits, signDisplay: 'exceptZero' }).replace('-', '−');
}

/**
 * @param {string} kind
 * @param {number} share Of the bar's full length, from −1 to 1.
 */
function bar(kind, share) {
  const element = h('i', { class: `bar ${kind}${share < 0 ? ' below' : ''}`, 'aria-hidden': 'true' });
  element.style.setProperty('--share', String(Math.abs(share)));
  return element;
}

/** @param {Insights} insights */
function lossTable({ tricks_lost }) {
  const text = t.insights.lost;
  const kinds = /** @type {(keyof typeof text.kinds)[]} */ (Object.keys(text.kinds));
  const total = kinds.reduce((sum, kind) => sum + tricks_lost[kind], 0);
  if (!total) return h('p', {}, text.none);
  const lines = kinds.map((kind) => {
    const share = tricks_lost[kind] / total;
    const cells = [[share.toLocaleString(t.code, { style: 'percent' }), bar('loss', share)], tricks_lost[kind]];
    return [text.kinds[kind], ...cells];
  });
  return [table(text.title, text.columns, lines), hint(text.about)];
}

/** @param {Insights['months']} months The latest comes first. */
function monthTable(months) {
  const text = t.insights.months;
  const played = months.filter(({ hands }) => hands);
  const sizes = played.flatMap(({ hands, over_par, luck }) => [over_par / hands, luck / hands].map(Math.abs));
  const scale = Math.max(SMALLEST_SCALE, ...sizes);
  const lines = played.map(({ month, hands, over_par, luck }) => [
    text.name(new Date(month)),
    ...[over_par, luck].map((total) => [perHand(total, hands), bar('trend', total / hands / scale)]),
    hands,
  ]);
  return table(text.title, text.columns, lines);
}

/**
 * @param {string} caption
 * @param {string[]} columns
 * @param {Child[][]} lines
 */
function table(caption, columns, lines) {
  const parts = [h('caption', {}, caption), columnHeadings(columns), h('tbody', {}, lines.map(headedRow))];
  return h('table', { class: 'numbers insights' }, parts);
}
