/** @import {League, Player} from '../api/types.js' */
import {
  FEWEST_PLAYERS,
  MOST_PLAYERS,
  isOrganiser,
  myStanding,
  removeFromLeague,
  startLeague,
} from '../api/leagues.js';
import { account } from '../api/session.js';
import { t } from '../text/leagues.js';
import { button } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { icon } from '../ui/icon.js';
import { avatar, hint, panel } from '../ui/layout.js';
import { row, rowList } from '../ui/rows.js';

/**
 * Lists who has joined an open league. Its organiser can remove them, and start it.
 *
 * @param {League} league
 * @param {AbortSignal} whileOpen Aborts when the league is no longer open.
 */
export function entrantsPanel(league, whileOpen) {
  const players = league.standings.map(({ player }) => player);
  players.sort((a, b) => a.username.localeCompare(b.username));

  /** @param {Player} player */
  function removeButton(player) {
    const question = t.league.remove(player.username);
    const remove = async () => (await confirmed(question, whileOpen)) && removeFromLeague(league, player);
    return button(icon('close'), remove, {
      class: 'icon-button',
      id: `remove-${player.id}`,
      'aria-label': question.title,
    });
  }

  /** @param {Player} player */
  function entrantRow(player) {
    const isMe = player.id === account()?.id;
    return row({
      lead: avatar(player),
      title: player.username,
      detail: isMe && t.common.you,
      path: `/player/${player.id}`,
      end: isOrganiser(league) && !isMe && removeButton(player),
    });
  }

  function wayToStart() {
    if (players.length < FEWEST_PLAYERS) return hint(t.league.needsPlayers(FEWEST_PLAYERS));
    if (!isOrganiser(league)) return hint(t.league.waitsFor(league.organiser.username));
    const question = t.league.start(Boolean(myStanding(league)));
    const start = async () => (await confirmed(question, whileOpen, 'primary')) && startLeague(league);
    return button(question.yes, start, { class: 'button primary', id: 'start' });
  }

  const title = t.league.entrants(players.length, MOST_PLAYERS);
  return panel(title, wayToStart(), players.length > 0 && rowList(players.map(entrantRow)));
}
