/**
 * @import {Fixture, League} from '../api/types.js'
 * @import {Visit} from './types.js'
 * @typedef {{element: HTMLElement, draw: (league: League, fixtures: Fixture[]) => void}} Part
 * @typedef {(signal: AbortSignal) => Part | Promise<Part>} CreatePart
 */
import { fetchFixtures, fetchLeague, myStanding } from '../api/leagues.js';
import { liveQuery } from '../api/live-query.js';
import { leagueHeading, rulesPanel } from '../league/about.js';
import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { fillGuarded, guardTaps } from '../lib/taps.js';
import { t } from '../text/leagues.js';
import { onDemand } from '../ui/on-demand.js';
import { toast } from '../ui/toasts.js';

useStyles('cards');
useStyles('players');
useStyles('league');

/** No stream tells of a league's changes. */
const REFRESH_EVERY = 5000;

/** @param {League} league */
const isOpen = ({ status }) => status === 'open';

/** @param {League} league */
const hasStarted = ({ started_at }) => Boolean(started_at);

/**
 * The middle of the page, from the top. Each part is loaded once the league needs it, to keep a first visit small.
 *
 * @type {{isNeeded: (league: League) => unknown, loadCode: () => Promise<CreatePart>}[]}
 */
const PARTS = [
  { isNeeded: myStanding, loadCode: async () => (await import('../league/member.js')).createMemberPart },
  { isNeeded: isOpen, loadCode: async () => (await import('../league/entry.js')).createEntryPart },
  { isNeeded: hasStarted, loadCode: async () => (await import('../league/standings.js')).createTablesPart },
];

const group = () => h('div', { class: 'group' });

/** @param {Visit} visit */
export async function leagueScreen({ id, signal }) {
  const heading = group();
  const middle = PARTS.map(group);
  const rules = group();
  const content = h('div', { class: 'page' }, heading, middle, rules);
  const fetchLatest = leagueLoader(id);
  /** @type {(Part | undefined)[]} */
  const parts = [];
  let inThisStage = new AbortController();
  /** @type {League | undefined} */
  let shown;

  async function load() {
    const latest = await fetchLatest();
    const loading = PARTS.map(async ({ isNeeded, loadCode }, index) => {
      if (parts[index] || !isNeeded(latest.league)) return;
      const part = await (await onDemand(loadCode()))(signal);
      // Two polls may both have got this far.
      if (parts[index]) return;
      parts[index] = part;
      middle[index].append(part.element);
    });
    await Promise.all(loading);
    return latest;
  }

  /** @param {{league: League, fixtures: Fixture[]}} latest */
  function draw({ league, fixtures }) {
    const before = shown;
    shown = league;
    if (before && before.status !== league.status) {
      inThisStage.abort();
      inThisStage = new AbortController();
    }
    fillGuarded(heading, leagueHeading(league));
    parts.forEach((part) => part?.draw(league, fixtures));
    fillGuarded(rules, rulesPanel(league, inThisStage.signal));

    const hasJoined = before && !myStanding(before) && myStanding(league);
    if (hasJoined) toast(t.league.join.done);
    // What the player should see next is at the top, and the buttons that lead here are far below it.
    if (hasJoined || (before && isOpen(before) && !isOpen(league))) {
      scrollTo(0, 0);
      guardTaps(content);
    }
  }

  await liveQuery(load, draw, { signal, interval: REFRESH_EVERY });
  return { title: shown?.name ?? '', content };
}

/** Returns a function that fetches a league, and its fixtures again only if its table has changed. @param {string} id */
function leagueLoader(id) {
  /** @type {{table: string, fixtures: Fixture[]} | undefined} */
  let known;
  return async () => {
    const league = await fetchLeague(id);
    const table = JSON.stringify([league.status, league.standings]);
    const fixtures = known?.table === table ? known.fixtures : hasStarted(league) ? await fetchFixtures(league) : [];
    known = { table, fixtures };
    return { league, fixtures };
  };
}
