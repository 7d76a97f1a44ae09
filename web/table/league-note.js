/**
 * What a match counts for in its league. Against par, or after the league's end, that can differ from its own result.
 *
 * @import {Match} from '../api/types.js'
 */
import { getAll } from '../api/client.js';
import { fetchLeague } from '../api/leagues.js';
import { liveQuery } from '../api/live-query.js';
import { outlastsLeague } from '../api/match-facts.js';
import { keepTrying } from '../api/retry.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { describeCause, describeOutcome, isCutShort } from '../league/verdict.js';
import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { fillGuarded } from '../lib/taps.js';
import { dayAndMinute } from '../text/format.js';
import { t } from '../text/verdict.js';
import { hint, panel } from '../ui/layout.js';

/** The server decides the fixtures a moment after the league's time is up, and no event says so. */
const REFRESH_EVERY = 5000;

/**
 * Returns an element that says what the match counts for, once that is decided.
 *
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function verdictOn({ id, league_id = '', players, result }, signal) {
  const element = h('span');
  const decided = new AbortController();
  signal.addEventListener('abort', () => decided.abort());

  async function fetchVerdict() {
    const listing = getAll(`/v1/leagues/${league_id}/fixtures`, { player: players[0].id });
    const [league, fixtures] = await Promise.all([fetchLeague(league_id), listing]);
    const fixture = fixtures.find(({ match_id }) => match_id === id);
    if (!fixture?.decided) return undefined;
    // The match's own result gives any other cause.
    const needsCause = isCutShort(fixture) || fixture.decided_by === 'par';
    const early = isCutShort(fixture) && result && t.verdict.open;
    return [describeOutcome(league, fixture), early, needsCause && describeCause(league, fixture)]
      .filter(Boolean)
      .join(' ');
  }

  /** @param {string | undefined} verdict */
  function draw(verdict) {
    fillGuarded(element, verdict);
    if (verdict) decided.abort();
  }

  keepTrying(() => liveQuery(fetchVerdict, draw, { signal: decided.signal, interval: REFRESH_EVERY }), signal);
  return element;
}

/**
 * Draws the line on a finished match's result.
 *
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function leagueNote(match, signal) {
  return match.league_id && hint(verdictOn(match, signal), ' ', link(`/league/${match.league_id}`, t.table.league));
}

/**
 * Draws the panel beside an open match: when its league ends, and after that what the match counted for.
 *
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function leaguePanel(match, signal) {
  const text = t.verdict;
  const content = h('div', { class: 'group' });
  const element = panel(text.title, content);
  element.id = 'league-note';
  /** @type {HTMLElement | undefined} */
  let verdict;

  function draw() {
    const current = latestOf(match);
    const { league_ends_at, result, settings } = current;
    element.hidden = Boolean(result);
    if (league_ends_at) fillGuarded(content, h('p', {}, text.endsAt(dayAndMinute(league_ends_at))), hint(text.ifOpen));
    if (!outlastsLeague(current)) return;
    verdict ??= verdictOn(match, signal);
    fillGuarded(content, h('p', {}, text.over), h('p', {}, verdict), settings.rated && hint(text.stillRated));
  }

  draw();
  onChangeOf(match, draw, signal);
  return element;
}
