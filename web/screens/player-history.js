/**
 * What a moderator knows about one player, and can do to them.
 *
 * @import {Match, PlayerHistory} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { get } from '../api/client.js';
import { isBuiltIn } from '../api/match-facts.js';
import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { serverNow } from '../lib/time.js';
import { annulMatch, annulPlayer, ban, renamePlayer, unban } from '../moderation/actions.js';
import { actionEntry, reportEntry } from '../moderation/entries.js';
import { moderationPage } from '../moderation/frame.js';
import { date, dateAndMinute } from '../text/format.js';
import { t } from '../text/moderation.js';
import { t as players } from '../text/players.js';
import { button } from '../ui/controls.js';
import { actions, hint, panel } from '../ui/layout.js';
import { liveView } from '../ui/live-view.js';
import { matchRow } from '../ui/match-row.js';
import { pagedList } from '../ui/paged-list.js';
import { playerMark } from '../ui/player-marks.js';
import { banTerms } from '../ui/refusal.js';
import { row, rowList } from '../ui/rows.js';

/** @param {Visit} visit */
export async function playerHistoryScreen({ id: idOrName, signal }) {
  /** @type {PlayerHistory} From here on the id is used, since the name may be about to change. */
  const { player } = await get(`/v1/moderation/players/${idOrName}`);
  const query = { player: player.id, rated: true, limit: 10 };
  const [history, matches] = await Promise.all([
    liveView(() => get(`/v1/moderation/players/${player.id}`), historyPanels, { signal }),
    pagedList({ path: '/v1/matches', query, whenEmpty: t.moderation.none, signal }, (/** @type {Match} */ match) =>
      ratedRow(match, player.id),
    ),
  ]);
  return moderationPage('players', history.element, panel(t.moderation.ratedMatches, matches.element));
}

/** @param {PlayerHistory} history */
function historyPanels(history) {
  const text = t.moderation;
  const names = history.former_names.map(({ username, until }) =>
    row({ title: username, detail: text.until(dateAndMinute(until)) }),
  );
  /** @type {(title: string, rows: HTMLElement[]) => HTMLElement} */
  const list = (title, rows) => panel(title, rows.length ? rowList(rows) : hint(text.none));
  return [
    standingPanel(history),
    names.length > 0 && list(text.formerNames, names),
    list(text.sections.reports, history.reports.map(reportEntry)),
    list(text.actions, history.actions.map(actionEntry)),
  ];
}

/** @param {PlayerHistory} history */
function standingPanel({ player, status, ban_reason, banned_until, name_locked_until = '' }) {
  const text = players.player;
  const facts = [
    text.since(date(player.created_at)),
    player.rated_matches ? text.standing(player.rating, player.provisional) : text.unrated,
    text.ratedMatches(player.rated_matches),
  ];
  /** @type {(name: keyof typeof t.moderation.ask, act: typeof ban, kind?: string) => HTMLElement} */
  const offer = (name, act, kind = 'button') =>
    button(t.moderation.ask[name].title, () => act(player), { class: kind, id: name });
  const isThere = status !== 'erased' && !isBuiltIn(player);
  return panel(
    player.username,
    hint(playerMark(player), ' ', facts.join(' · ')),
    status === 'erased' && h('p', {}, text.erased),
    status === 'banned' && h('p', {}, banTerms({ ban_reason, until: banned_until }).join(' ')),
    Date.parse(name_locked_until) > serverNow() && h('p', {}, t.moderation.lockedUntil(date(name_locked_until))),
    actions(
      link(`/player/${player.id}`, t.moderation.publicPage, { class: 'button', id: 'public-page' }),
      isThere && offer('renamePlayer', renamePlayer),
      offer('annulPlayer', annulPlayer),
      status === 'banned' && offer('unban', unban),
      isThere && offer('ban', ban, 'button danger'),
    ),
  );
}

/**
 * @param {Match} match
 * @param {string} playerId
 */
function ratedRow(match, playerId) {
  const element = matchRow(match, playerId);
  const annul = button(t.moderation.annul, () => annulMatch(match.id), { id: `annul-${match.id}` });
  if (!match.annulled) element.querySelector('.row-end')?.append(annul);
  return element;
}
