/** @import {Fixture, League, Player} from '../api/types.js' */
import { fixtureResult } from '../api/leagues.js';
import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { fillGuarded } from '../lib/taps.js';
import { signed } from '../text/format.js';
import { t } from '../text/leagues.js';
import { hint, panel } from '../ui/layout.js';

const POINTS = { win: 2, draw: 1, loss: 0 };

/** Names are cut short here, and those of guests all begin alike. @param {string} username */
const shortName = (username) => username.replace(/^guest-/, '');

/** Every match of a league, in a grid that scrolls under its names. It is kept, so that a redraw does not scroll it. */
export function createCrossTable() {
  const text = t.league.cross;
  const scroller = h('div', { class: 'cross', role: 'region', tabindex: 0, 'aria-label': text.title });
  const element = panel(text.title, hint(text.about), scroller);
  element.hidden = true;

  /**
   * @param {League} league
   * @param {Fixture[]} fixtures
   */
  function draw(league, fixtures) {
    element.hidden = !fixtures.length;
    if (!fixtures.length) return;
    const players = league.standings.map(({ player }) => player);
    const byPair = new Map(fixtures.map((fixture) => [fixture.player_ids.toSorted().join(), fixture]));

    /** @type {(player: Player, opponent: Player) => HTMLElement} */
    const cell = (player, opponent) => {
      const fixture = byPair.get([player.id, opponent.id].sort().join());
      if (!fixture) return h('td', { class: 'none' });
      const result = fixtureResult(league, fixture, player.id);
      const label = `${t.common.versus(player.username, opponent.username)}: ${text.outcomes[result?.outcome ?? 'open']}`;
      const margin = result?.tieBreak ? h('small', {}, signed(result.tieBreak)) : undefined;
      const attributes = {
        class: result?.outcome,
        id: `${player.id}-${opponent.id}`,
        title: label,
        'aria-label': label,
      };
      return h(
        'td',
        {},
        link(`/match/${fixture.match_id}`, result ? [POINTS[result.outcome], margin] : '…', attributes),
      );
    };
    /** @type {(player: Player, scope: string) => HTMLElement} */
    const name = ({ id, username }, scope) =>
      h('th', { scope, class: id === account()?.id && 'me' }, h('div', { title: username }, shortName(username)));
    /** @param {Player} player */
    const line = (player) => h('tr', {}, name(player, 'row'), ...players.map((opponent) => cell(player, opponent)));

    const head = h('tr', {}, h('td'), ...players.map((player) => name(player, 'col')));
    fillGuarded(scroller, h('table', {}, h('thead', {}, head), h('tbody', {}, players.map(line))));
  }

  return { element, draw };
}
