/**
 * @import {Match} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { get } from '../api/client.js';
import { Problem } from '../api/http.js';
import { fetchMatch, joinByInvite, watchMatch } from '../api/matches.js';
import { fill, h } from '../lib/dom.js';
import { go } from '../lib/navigation.js';
import { createLiveTable } from '../table/live-table.js';
import { waitingRoom } from '../table/waiting-room.js';
import { t } from '../text/language.js';

/** @param {Visit} visit */
export async function matchScreen({ id, signal }) {
  const match = await fetchMatch(id);
  const [first, second] = match.players;

  if (second) {
    const table = createLiveTable(match, signal);
    watchMatch(match, table.update, signal);
    return { title: t.table.versus(first.username, second.username), content: table.element };
  }

  const content = h('div', { class: 'page' }, waitingRoom(match));
  /** @param {Match} changed */
  const onChange = (changed) => {
    if (changed.players.length > 1) go(location.pathname);
    else if (changed.version > match.version) fill(content, waitingRoom(changed));
  };
  watchMatch(match, onChange, signal);
  return { title: t.waiting.forAnyone, content };
}

/**
 * Shows an invite. Joining needs a tap, so that a chat app's link preview cannot start the match and its clock.
 *
 * @param {Visit} visit
 */
export async function inviteScreen({ id: code, signal }) {
  /** @type {Match} */
  const match = await get(`/v1/invites/${code}`).catch((error) => {
    throw error.code === 'not_found' ? new Problem('invalid_field', { field: 'code' }) : error;
  });
  if (match.you && !signal.aborted) go(`/match/${match.id}`, { replace: true });
  const content = h(
    'div',
    { class: 'page' },
    waitingRoom(match, () => joinByInvite(code, match)),
  );
  return { title: t.waiting.invites(match.players[0].username), content };
}
