/**
 * What a player should know before leaving a slow match: who is on vacation, how to be called back, and that a guest's
 * account may not last.
 *
 * @import {Match, MatchPlayer} from '../api/types.js'
 */
import { pausesForVacation } from '../api/match-facts.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { fillGuarded } from '../lib/taps.js';
import { dayAndMinute } from '../text/format.js';
import { t } from '../text/reminders.js';
import { callBackOffers } from '../ui/call-back.js';
import { button } from '../ui/controls.js';

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 * @param {() => void} onChange Called when `shortcut` may give something else.
 */
export function createReminders(match, signal, onChange) {
  const element = h('div', { class: 'group' });
  const offers = callBackOffers('match', match.id, draw, signal);

  function draw() {
    const current = latestOf(match);
    const vacations = current.players.map((player) => vacationNote(current, player));
    fillGuarded(element, !current.result && [vacations, offers()]);
    onChange();
  }

  /** On a phone the reminders are below the table, so this button on the table leads to them. */
  function shortcut() {
    if (!offers().length) return undefined;
    const show = () => element.firstElementChild?.scrollIntoView();
    return button(t.reminders.beforeYouGo, show, { id: 'reminders' });
  }

  onChangeOf(match, draw, signal);
  return { element, shortcut };
}

/**
 * @param {Match} match
 * @param {MatchPlayer} player
 */
function vacationNote(match, { seat, username, away_until }) {
  if (!away_until) return undefined;
  const until = dayAndMinute(away_until);
  const clock = pausesForVacation(match) ? 'stopped' : 'running';
  const isMine = seat === match.you?.seat;
  const text = isMine ? t.reminders.youAway[clock](until) : t.reminders.away[clock](username, until);
  return h('p', { class: 'panel' }, text, isMine && [' ', link('/vacation', t.reminders.change, { id: 'vacation' })]);
}
