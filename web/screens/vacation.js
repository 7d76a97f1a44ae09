/**
 * @import {League} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { get, getAll, write } from '../api/client.js';
import { Problem } from '../api/http.js';
import { myStanding } from '../api/leagues.js';
import { pausesForVacation } from '../api/match-facts.js';
import { account } from '../api/session.js';
import { matchesChanged, openMatches } from '../api/store.js';
import { fill, h } from '../lib/dom.js';
import { fillGuarded } from '../lib/taps.js';
import { DAY, HOUR, MINUTE, serverNow } from '../lib/time.js';
import { dayAndMinute, timeLeft } from '../text/format.js';
import { t } from '../text/vacation.js';
import { accountNeeded } from '../ui/account-needed.js';
import { button } from '../ui/controls.js';
import { field, form } from '../ui/form.js';
import { hint, notice, page, panel } from '../ui/layout.js';
import { liveView } from '../ui/live-view.js';
import { matchRow } from '../ui/match-row.js';
import { row, rowList } from '../ui/rows.js';

const USUAL_LENGTH = 3 * DAY;

/** @param {Visit} visit */
export async function vacationScreen({ signal }) {
  const { title, about, rules } = t.vacation;
  if (account()?.guest !== false) return notice(title, hint(about), accountNeeded(t.vacation.needsAccount));

  const unstopped = h('div', { class: 'group' });
  const drawUnstopped = () => fillGuarded(unstopped, unstoppedMatches());
  drawUnstopped();
  matchesChanged.listen(drawUnstopped, signal);

  const { element } = await liveView(fetchVacation, vacationPanel, { signal });
  const explanation = rules.map((rule) => h('p', {}, rule));
  return { title, content: page(title, element, unstopped, panel(t.vacation.how, h('p', {}, about), explanation)) };
}

/**
 * The allowance grows all the time, so it is rounded down to hours, and the leagues' tables are left out. Otherwise
 * each poll would draw the form again.
 */
async function fetchVacation() {
  const [vacation, leagues] = await Promise.all([get('/v1/me/vacation'), getAll('/v1/me/leagues')]);
  return {
    ...vacation,
    seconds_left: vacation.seconds_left - (vacation.seconds_left % HOUR),
    leagues: leagues.filter(isAhead).map(({ id, name, settings, ends_at }) => ({ id, name, settings, ends_at })),
  };
}

/** Tells whether the player has matches to come in a league. @param {League} league */
function isAhead(league) {
  const mine = myStanding(league);
  return mine && (league.status === 'open' || mine.playing > 0);
}

/**
 * Says what a vacation means for one league.
 *
 * @param {Pick<League, 'id' | 'name' | 'settings' | 'ends_at'>} league
 * @param {number} back When the player would be back.
 */
function leagueRow({ id, name, settings, ends_at }, back) {
  const text = t.vacation.league;
  const { turn_seconds, allow_vacation, days } = settings;
  const sentences = [
    ends_at ? text.ends(dayAndMinute(ends_at)) : text.mayStart,
    ends_at && Date.parse(ends_at) <= back && text.beforeBack,
    turn_seconds > 0 && (allow_vacation && turn_seconds >= HOUR ? text.stops : text.runs),
    text.drawAtBest(timeLeft((days * DAY * 2) / 3)),
  ];
  return row({ title: name, detail: sentences.filter(Boolean).join(' '), path: `/league/${id}` });
}

/** @param {Awaited<ReturnType<typeof fetchVacation>>} vacation */
function vacationPanel({ seconds_left, until, leagues }) {
  const text = t.vacation;
  const now = serverNow();
  const latest = (until ? Date.parse(until) : now) + seconds_left * 1000;
  const suggested = until ? Date.parse(until) : Math.min(now + USUAL_LENGTH * 1000, latest);

  /** @param {Record<string, string>} values */
  const action = (values) => {
    if (!values.until) throw new Problem('invalid_field', { field: 'until' });
    return write('PUT', '/v1/me/vacation', { until: new Date(values.until).toISOString() });
  };
  const limits = { min: localTime(now), max: localTime(latest) };
  const input = field(text.backOn, { name: 'until', type: 'datetime-local', value: localTime(suggested), ...limits });
  const effects = h('div', { class: 'group' });
  const control = /** @type {HTMLInputElement} */ (input.control);
  const drawEffects = () => {
    const rows = leagues.map((league) => leagueRow(league, Date.parse(control.value)));
    fill(effects, rows.length > 0 && rowList(rows));
  };
  drawEffects();
  control.addEventListener('input', drawEffects);
  return panel(
    until ? text.away(dayAndMinute(until)) : text.notAway,
    hint((until ? text.leftAfter : text.left)(timeLeft(seconds_left))),
    form({ submit: until ? text.change : text.start, action, refusals: text.refusals }, input, effects),
    until && button(text.end, () => write('DELETE', '/v1/me/vacation'), { id: 'end-vacation' }),
  );
}

function unstoppedMatches() {
  const running = openMatches().filter((match) => match.turn && match.settings.turn_seconds);
  const rows = running.filter((match) => !pausesForVacation(match)).map((match) => matchRow(match, account()?.id));
  return rows.length > 0 && panel(t.vacation.unstopped, rowList(rows));
}

/** Formats a time as a `datetime-local` input wants it. @param {number} milliseconds */
function localTime(milliseconds) {
  const offset = new Date(milliseconds).getTimezoneOffset() * MINUTE * 1000;
  return new Date(milliseconds - offset).toISOString().slice(0, 16);
}
