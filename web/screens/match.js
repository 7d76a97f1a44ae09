/**
 * @import {Match} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { Problem } from '../api/http.js';
import { fetchMatch } from '../api/matches.js';
import { account } from '../api/session.js';
import { isChallengeToMe, latestOf, markRefusalSeen, matchChanged } from '../api/store.js';
import { watchMatch } from '../api/watch.js';
import { h } from '../lib/dom.js';
import { go } from '../lib/navigation.js';
import { fillGuarded } from '../lib/taps.js';
import { createLiveTable } from '../table/live-table.js';
import { t } from '../text/common.js';
import { onDemand } from '../ui/on-demand.js';

/** @param {Visit} visit */
export async function matchScreen({ id, signal }) {
  const match = await fetchMatch(id).catch((error) => {
    // The server does not tell a private match from one that does not exist.
    throw error.code === 'not_found' && !account() ? new Problem('not_found', { reason: 'maybe_private' }) : error;
  });
  watchMatch(match, signal);
  if (match.players.length > 1) return tableView(match, signal);

  // The waiting room of a rematch starts out with the player's choices in the match before it.
  if (match.rematch_of && isChallengeToMe(match)) await fetchMatch(match.rematch_of);
  const { waitingRoom } = await onDemand(import('../table/waiting-room.js'));
  const content = h('div', { class: 'page' });
  const draw = () => {
    const current = latestOf(match);
    if (signal.aborted) return;
    if (current.players.length > 1) return go(`/match/${match.id}`, { replace: true });
    fillGuarded(content, waitingRoom(current));
    if (!document.hidden) markRefusalSeen(current);
  };
  draw();
  matchChanged.listen((change) => change.match.id === match.id && draw(), signal);
  return { title: t.common.match, content };
}

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
async function tableView(match, signal) {
  const [first, second] = match.players;
  return { title: t.common.versus(first.username, second.username), content: await createLiveTable(match, signal) };
}
