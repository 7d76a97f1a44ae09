/** @import {Match} from '../api/types.js' */
import { fetchDefaults } from '../api/defaults.js';
import { fetchMatch } from '../api/matches.js';
import { choicesIn, joinMatch } from '../api/seats.js';
import { isChallengeToMe, latestOf, markRefusalSeen, matchChanged } from '../api/store.js';
import { h } from '../lib/dom.js';
import { go } from '../lib/navigation.js';
import { fillGuarded } from '../lib/taps.js';
import { waitingRoom } from '../table/waiting-room.js';
import { t } from '../text/common.js';

/**
 * The screen of a match that has no second player. It gives way to the table once somebody sits down.
 *
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export async function waitingView(match, signal) {
  const own = await ownChoices(match);
  const content = h('div', { class: 'page' });

  function draw() {
    const current = latestOf(match);
    if (signal.aborted) return;
    if (current.players.length > 1) return go(`/match/${match.id}`, { replace: true });
    fillGuarded(
      content,
      waitingRoom(current, (choices) => joinMatch(current, choices), own),
    );
    if (!document.hidden) markRefusalSeen(current);
  }

  draw();
  matchChanged.listen((change) => change.match.id === match.id && draw(), signal);
  return { title: t.common.match, content };
}

/** A rematch starts out with the player's choices in the match before it. @param {Match} match */
async function ownChoices(match) {
  if (match.you || match.result) return undefined;
  return match.rematch_of && isChallengeToMe(match) ? choicesIn(await fetchMatch(match.rematch_of)) : fetchDefaults();
}
