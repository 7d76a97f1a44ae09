/** @import {Match} from '../api/types.js' */
import { liveQuery } from '../api/live-query.js';
import { isBuiltIn } from '../api/match-facts.js';
import { cancelMatch } from '../api/matches.js';
import { fetchPlayer, isErased } from '../api/players.js';
import { keepTrying } from '../api/retry.js';
import { choicesIn, joinMatch, offerRematch } from '../api/seats.js';
import { isChallengeToMe, markRefusalSeen, matchesChanged, myMatches } from '../api/store.js';
import { h } from '../lib/dom.js';
import { goToMatch, link } from '../lib/navigation.js';
import { useStyles } from '../lib/styles.js';
import { fillGuarded } from '../lib/taps.js';
import { t } from '../text/ending.js';
import { number, signed } from '../text/format.js';
import { textFor } from '../text/language.js';
import { button } from '../ui/controls.js';
import { actions, hint } from '../ui/layout.js';
import { describeResult } from './commentary.js';
import { leagueNote } from './league-note.js';
import { nearSeat } from './felt.js';

useStyles('result');

/**
 * Draws the card that lies on the table once a match has finished.
 *
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function createResult(match, signal) {
  const { headline, cause } = describeResult(match);
  const seat = nearSeat(match);
  const { score, rating_before: before, rating_after: after } = match.players[seat];
  const opponent = match.players[1 - seat];
  const scores = `${number(score)} : ${number(opponent.score)}`;

  const status = h('p', { role: 'status' });
  const buttons = actions();
  /** @type {string | undefined} Says why there can be no rematch. */
  let obstacle;

  function drawRematch() {
    const state = obstacle ? { text: obstacle, buttons: [] } : rematchState(match, opponent.username);
    if (status.textContent !== (state.text ?? '')) status.textContent = state.text ?? '';
    const review = link(`/match/${match.id}/review`, t.ending.review, { class: 'button', id: 'review' });
    fillGuarded(buttons, match.you && state.buttons, review);
  }

  /** @param {Awaited<ReturnType<typeof fetchPlayer>>} profile */
  function onOpponent({ player, isBlocked }) {
    obstacle = isBlocked ? t.ending.blocked : undefined;
    if (player.banned) obstacle = t.ending.banned;
    if (isErased(player)) obstacle = t.ending.erased;
    drawRematch();
  }

  drawRematch();
  matchesChanged.listen(drawRematch, signal);
  // Until this succeeds, Rematch stays, and the server's refusal explains itself.
  if (match.you && !isBuiltIn(opponent))
    keepTrying(() => liveQuery(() => fetchPlayer(opponent.id), onOpponent, { signal }), signal);

  // After a resignation or a timeout the score decided nothing, so the cause takes its place.
  const outcome = cause
    ? [h('p', { class: 'cause' }, cause), match.completed_hands.length > 0 && hint(t.ending.scoreThen(scores))]
    : h('p', { class: 'final-score' }, scores);
  return h(
    'section',
    { class: 'panel stack result', id: 'result', tabindex: -1 },
    h('h2', {}, headline),
    outcome,
    match.annulled
      ? hint(t.ending.annulled)
      : match.you && before && after && hint(t.ending.rating(after, signed(after - before))),
    match.exposed && match.settings.rated && hint(t.ending.exposed),
    leagueNote(match, signal),
    status,
    buttons,
  );
}

/**
 * @param {Match} match
 * @param {string} opponent
 * @returns {{text?: string, buttons: HTMLElement[]}}
 */
function rematchState(match, opponent) {
  const offers = myMatches().filter(({ rematch_of }) => rematch_of === match.id);
  const offer = offers.find(({ result }) => !result);
  const primary = { class: 'button primary', id: `rematch-${offer?.id}` };

  if (!offer) {
    const last = offers.toSorted((a, b) => a.id.localeCompare(b.id)).at(-1);
    if (last && !document.hidden) markRefusalSeen(last);
    const text = last?.result && textFor(t.ending.rematchEnded, last.result.reason);
    return { text, buttons: [button(t.ending.rematch, async () => goToMatch(await offerRematch(match)), primary)] };
  }
  if (offer.status === 'waiting' && isChallengeToMe(offer)) {
    const accept = button(
      t.ending.acceptRematch,
      async () => goToMatch(await joinMatch(offer, choicesIn(match))),
      primary,
    );
    const decline = button(t.ending.declineRematch, () => cancelMatch(offer), { id: `decline-${offer.id}` });
    return { text: t.ending.rematchOffered(opponent), buttons: [accept, decline] };
  }
  const text = offer.status === 'waiting' ? t.common.waitingFor(opponent) : t.ending.rematchBegun;
  return { text, buttons: [link(`/match/${offer.id}`, t.common.toTable, primary)] };
}
