/**
 * @import {Fixture, League} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { fetchDefaults } from '../api/defaults.js';
import { fetchFixtures, fetchLeague, isOrganiser, myStanding } from '../api/leagues.js';
import { liveQuery } from '../api/live-query.js';
import { account } from '../api/session.js';
import { isMyTurn, matchesChanged, openMatches } from '../api/store.js';
import { unreadChanged } from '../api/unread.js';
import { leagueHeading, rulesPanel } from '../league/about.js';
import { createCrossTable } from '../league/cross-table.js';
import { entrantsPanel } from '../league/entrants.js';
import { isFull, joinPanel } from '../league/joining.js';
import { standingsPanel } from '../league/standings.js';
import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { fillGuarded, guardTaps } from '../lib/taps.js';
import { t } from '../text/leagues.js';
import { callBackOffers } from '../ui/call-back.js';
import { hint, panel } from '../ui/layout.js';
import { matchRow } from '../ui/match-row.js';
import { rowList } from '../ui/rows.js';
import { shareLink } from '../ui/share-link.js';
import { toast } from '../ui/toasts.js';

useStyles('cards');
useStyles('players');
useStyles('league');

/** No stream tells of a league's changes. */
const REFRESH_EVERY = 5000;

const group = () => h('div', { class: 'group' });

/** @param {Visit} visit */
export async function leagueScreen({ id, signal }) {
  const own = await fetchDefaults();
  const crossTable = createCrossTable();
  const parts = {
    heading: group(),
    mine: group(),
    entry: group(),
    players: group(),
    cross: crossTable.element,
    rules: group(),
  };
  const content = h('div', { class: 'page' }, Object.values(parts));
  let inThisStage = new AbortController();
  /** @type {League | undefined} */
  let shown;
  /** @type {ReturnType<typeof callBackOffers> | undefined} */
  let offers;

  /** @param {{league: League, fixtures: Fixture[]}} latest */
  function draw({ league, fixtures }) {
    const before = shown;
    shown = league;
    if (before && before.status !== league.status) {
      inThisStage.abort();
      inThisStage = new AbortController();
    }
    const isOpen = league.status === 'open';
    fillGuarded(parts.heading, leagueHeading(league));
    // The form is left alone while others join, or it would lose the visitor's choice.
    if (!before || entryKey(before) !== entryKey(league)) {
      const isMember = Boolean(myStanding(league));
      const share = (isMember || isOrganiser(league)) && sharePanel(league);
      fillGuarded(parts.entry, isOpen && [share, !isMember && joinPanel(league, own)]);
    }
    drawMine();
    const table = league.started_at && standingsPanel(league);
    fillGuarded(parts.players, isOpen ? entrantsPanel(league, inThisStage.signal) : table);
    crossTable.draw(league, fixtures);
    fillGuarded(parts.rules, rulesPanel(league, inThisStage.signal));
    const hasJoined = before && !myStanding(before) && myStanding(league);
    if (hasJoined) toast(t.league.join.done);
    // What the player should see next is at the top, and the buttons that lead here are far below it.
    if (hasJoined || (before?.status === 'open' && !isOpen)) {
      scrollTo(0, 0);
      guardTaps(content);
    }
  }

  function drawMine() {
    const mine = shown && myStanding(shown);
    if (!shown || !mine || !(shown.status === 'open' || mine.playing)) return fillGuarded(parts.mine);
    offers ??= callBackOffers('league', shown.id, drawMine, signal);
    fillGuarded(parts.mine, stillToPlay(shown), offers());
  }

  await liveQuery(leagueLoader(id), draw, { signal, interval: REFRESH_EVERY });
  matchesChanged.listen(drawMine, signal);
  unreadChanged.listen(drawMine, signal);
  return { title: shown?.name ?? '', content };
}

/** Returns a function that fetches a league, and its fixtures again only if its table has changed. @param {string} id */
function leagueLoader(id) {
  /** @type {{table: string, fixtures: Fixture[]} | undefined} */
  let known;
  return async () => {
    const league = await fetchLeague(id);
    const table = JSON.stringify([league.status, league.standings]);
    const fixtures = known?.table === table ? known.fixtures : league.started_at ? await fetchFixtures(league) : [];
    known = { table, fixtures };
    return { league, fixtures };
  };
}

/** Returns all that the panels for sharing and joining depend on. @param {League} league */
function entryKey(league) {
  return [league.status, isFull(league), Boolean(myStanding(league))].join();
}

/** @param {League} league */
function sharePanel({ id, url }) {
  return panel(t.league.invite, hint(t.league.sendLink), shareLink(url, `/league/${id}`));
}

/** @param {League} league */
function stillToPlay({ id }) {
  const matches = openMatches().filter(({ league_id }) => league_id === id);
  const turnTag = () => h('span', { class: 'tag turn' }, t.alerts.yourTurn);
  const rows = matches
    .sort((a, b) => Number(isMyTurn(b)) - Number(isMyTurn(a)))
    .map((match) => matchRow(match, account()?.id, isMyTurn(match) && turnTag()));
  return rows.length > 0 && panel(t.league.stillToPlay, rowList(rows));
}
