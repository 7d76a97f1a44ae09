/** @import {RatingChange} from '../api/types.js' */
import { h, svg } from '../lib/dom.js';
import { date } from '../text/format.js';
import { t } from '../text/players.js';

/** The axis starts and ends at multiples of this. */
const STEP = 50;

/** @param {RatingChange[]} changes At least one, oldest first. */
export function ratingChart(changes) {
  const ratings = [changes[0].before, ...changes.map((change) => change.after)];
  const lowest = Math.min(...ratings);
  const highest = Math.max(...ratings);
  const bottom = Math.floor((lowest - 1) / STEP) * STEP;
  const top = Math.ceil((highest + 1) / STEP) * STEP;
  const places = ratings.map(
    (rating, index) => `${(100 * index) / changes.length},${(100 * (top - rating)) / (top - bottom)}`,
  );
  const points = places.join(' ');
  const annulled = changes.flatMap(({ annulment }, index) =>
    annulment ? `M${places[index]}L${places[index + 1]}` : [],
  );
  const last = changes[changes.length - 1];

  /** @type {(name: string, texts: (string | number)[]) => HTMLElement} */
  const axis = (name, texts) =>
    h(
      'div',
      { class: name },
      texts.map((text) => h('span', {}, text)),
    );
  return h(
    'div',
    { class: 'chart', role: 'img', 'aria-label': t.player.chart(ratings[0], last.after, lowest, highest) },
    axis('chart-ratings', [top, (top + bottom) / 2, bottom]),
    svg(
      'svg',
      { viewBox: '0 0 100 100', preserveAspectRatio: 'none' },
      svg('path', { class: 'chart-grid', d: 'M0 0H100M0 50H100M0 100H100' }),
      svg('polygon', { points: `0,100 ${points} 100,100` }),
      svg('polyline', { points }),
      annulled.length > 0 && svg('path', { class: 'chart-annulled', d: annulled.join('') }),
    ),
    axis('chart-dates', [date(changes[0].at), date(last.at)]),
  );
}
