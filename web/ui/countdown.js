/** @import {Match} from '../api/types.js' */
import { awayUntil, dueAt } from '../api/match-facts.js';
import { h } from '../lib/dom.js';
import { serverNow } from '../lib/time.js';
import { t } from '../text/common.js';
import { timeLeft } from '../text/format.js';
import { icon } from './icon.js';

const URGENT_SECONDS = 15;

/** @param {string} deadline */
export function countdown(deadline) {
  return tick(h('time', { class: 'countdown', datetime: deadline }));
}

/** Shows the time for a match's next step, marked if a league's end sets it or a vacation stops it. @param {Match} match */
export function matchClock(match) {
  const due = dueAt(match);
  if (!due) return undefined;
  if (due === match.league_ends_at)
    return h('span', { class: 'clock' }, countdown(due), ' ', h('span', {}, t.common.leagueEnds));
  const back = match.turn && awayUntil(match, match.turn.seat);
  if (!back) return countdown(due);
  const left = timeLeft(Math.round((Date.parse(due) - Date.parse(back)) / 1000));
  return h('span', { class: 'clock' }, icon('pause'), h('time', {}, left), ' ', h('span', {}, t.common.stopped));
}

/** @param {Element} clock */
function tick(clock) {
  const seconds = Math.max(0, Math.floor((Date.parse(clock.getAttribute('datetime') ?? '') - serverNow()) / 1000));
  const text = timeLeft(seconds);
  if (clock.textContent !== text) clock.textContent = text;
  clock.classList.toggle('urgent', seconds <= URGENT_SECONDS);
  return clock;
}

setInterval(() => document.querySelectorAll('.countdown').forEach(tick), 250);
