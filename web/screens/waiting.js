/** @import {Match} from '../api/types.js' */
import { fetchDefaults } from '../api/defaults.js';
import { isSlow } from '../api/match-facts.js';
import { fetchMatch } from '../api/matches.js';
import { choicesIn, joinMatch } from '../api/seats.js';
import { isChallengeToMe, latestOf, markRefusalSeen, onChangeOf } from '../api/store.js';
import { h } from '../lib/dom.js';
import { go } from '../lib/navigation.js';
import { fillGuarded } from '../lib/taps.js';
import { waitingRoom } from '../table/waiting-room.js';
import { t } from '../text/common.js';
import { callBackOffers } from '../ui/call-back.js';

/**
 * The screen of a match that has no second player. It gives way to the table once somebody sits down.
 *
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export async function waitingView(match, signal) {
  const own = await ownChoices(match);
  const room = h('div', { class: 'group' });
  const reminders = h('div', { class: 'group' });
  // Whoever offers a slow match is likely to leave before it starts.
  const offers = match.you && isSlow(match) && callBackOffers('waiting', match.id, drawReminders, signal);

  function drawReminders() {
    fillGuarded(reminders, offers && !latestOf(match).result && offers());
  }

  function draw() {
    const current = latestOf(match);
    if (signal.aborted) return;
    if (current.players.length > 1) return go(`/match/${match.id}`, { replace: true });
    fillGuarded(
      room,
      waitingRoom(current, (choices) => joinMatch(current, choices), own),
    );
    drawReminders();
    if (!document.hidden) markRefusalSeen(current);
  }

  draw();
  onChangeOf(match, draw, signal);
  return { title: t.common.match, content: h('div', { class: 'page' }, room, reminders) };
}

/** A rematch starts out with the player's choices in the match before it. @param {Match} match */
async function ownChoices(match) {
  if (match.you || match.result) return undefined;
  return match.rematch_of && isChallengeToMe(match) ? choicesIn(await fetchMatch(match.rematch_of)) : fetchDefaults();
}
