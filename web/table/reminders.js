/**
 * What a player should know before leaving a slow match: who is on vacation, how to be called back, and that a guest's
 * account may not last.
 *
 * @import {Match, MatchPlayer} from '../api/types.js'
 */
import { account } from '../api/session.js';
import { latestOf, matchChanged } from '../api/store.js';
import { pausesForVacation } from '../api/vacation.js';
import { pushChanged, pushState, turnPushOn } from '../app/push.js';
import { h } from '../lib/dom.js';
import { link, returningHere } from '../lib/navigation.js';
import { load, save } from '../lib/storage.js';
import { fillGuarded } from '../lib/taps.js';
import { dayAndMinute } from '../text/format.js';
import { t } from '../text/reminders.js';
import { button } from '../ui/controls.js';
import { actions, panel } from '../ui/layout.js';

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 * @param {() => void} onChange Called when `shortcut` may give something else.
 */
export function createReminders(match, signal, onChange) {
  const element = h('div', { class: 'group' });
  /** @type {Awaited<ReturnType<typeof pushState>> | undefined} */
  let push;

  const isGuest = () => Boolean(account()?.guest);
  // The offer is made once for each match, until it is accepted.
  const offersPush = () => (push === 'off' || push === 'needsHomeScreen') && !declined().includes(match.id);

  function decline() {
    save('push-declined', [...declined(), match.id].slice(-100));
    draw();
  }

  function pushOffer() {
    const later = button(t.push.notNow, decline, { id: 'push-later' });
    if (push === 'needsHomeScreen') return panel(t.push.offer, h('p', {}, t.push.states.needsHomeScreen), later);
    const accept = button(t.push.turnOn, turnPushOn, { class: 'button primary', id: 'push-on' });
    return panel(t.push.offer, h('p', {}, t.push.why), actions(accept, later));
  }

  function draw() {
    const current = latestOf(match);
    const vacations = current.players.map((player) => vacationNote(current, player));
    const offers = [offersPush() && pushOffer(), isGuest() && guestReminder()];
    fillGuarded(element, !current.result && [vacations, offers]);
    onChange();
  }

  async function checkPush() {
    // The offer can wait for another visit if the server does not answer.
    push = await pushState().catch(() => undefined);
    if (!signal.aborted) draw();
  }

  /** On a phone the reminders are below the table, so this button on the table leads to them. */
  function shortcut() {
    if (!offersPush() && !isGuest()) return undefined;
    const show = () => element.firstElementChild?.scrollIntoView();
    return button(t.reminders.beforeYouGo, show, { id: 'reminders' });
  }

  checkPush();
  pushChanged.listen(checkPush, signal);
  matchChanged.listen((change) => change.match.id === match.id && draw(), signal);
  return { element, shortcut };
}

/** @type {() => string[]} */
const declined = () => load('push-declined') ?? [];

function guestReminder() {
  const keep = link(returningHere('/register'), t.common.keepAccount, { class: 'button primary', id: 'keep-account' });
  return panel(t.reminders.guest.title, h('p', {}, t.reminders.guest.why), keep);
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
