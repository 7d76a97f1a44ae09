/**
 * The top and the bottom of a league's page: what it is, and what can be done with it as a whole.
 *
 * @import {League} from '../api/types.js'
 */
import { cancelLeague, isOrganiser, leaveLeague, myStanding } from '../api/leagues.js';
import { account } from '../api/session.js';
import { h, wrappable } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { DAY } from '../lib/time.js';
import { duration, terms } from '../text/format.js';
import { textFor } from '../text/language.js';
import { t } from '../text/leagues.js';
import { button } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { icon } from '../ui/icon.js';
import { actions, hint, panel } from '../ui/layout.js';
import { onDemand } from '../ui/on-demand.js';
import { reportButton } from '../ui/report-button.js';
import { describeStage } from './stage.js';

/** @param {League} league */
export function leagueHeading(league) {
  const { name, organiser, settings, status, standings } = league;
  const winners = standings.filter(({ rank }) => rank === 1).map(({ player }) => player.username);
  const scoring = textFor(t.league.scorings, settings.scoring)?.title;
  const by = link(`/player/${organiser.id}`, organiser.username, { id: 'organiser' });
  return h(
    'header',
    { class: 'felt league-heading' },
    h('h1', { dir: 'auto' }, name),
    h('p', { class: 'stage' }, describeStage(league)),
    status === 'finished' &&
      h(
        'p',
        { class: 'winners' },
        icon('trophy'),
        h('span', {}, wrappable(new Intl.ListFormat(t.code).format(winners))),
      ),
    h('p', {}, [duration(settings.days * DAY), terms(settings), scoring].filter(Boolean).join(' · ')),
    h('p', {}, t.league.organisedBy, ' ', by),
    nextSeason(league),
  );
}

/** @param {League} league */
function nextSeason(league) {
  const attributes = { class: 'button gold', id: `season-${league.next_id}` };
  if (league.next_id) return link(`/league/${league.next_id}`, t.league.nextSeason, attributes);
  // The season before a cancelled one still links to it, so this is where its organiser can open another.
  const id = league.status === 'finished' ? league.id : league.status === 'cancelled' && league.previous_id;
  if (!id || !isOrganiser(league)) return undefined;
  const open = async () => (await onDemand(import('./new-league.js'))).openNextSeasonDialog({ ...league, id });
  return button(t.league.openNextSeason, open, attributes);
}

/**
 * @param {League} league
 * @param {AbortSignal} inThisStage Aborts when the league's status changes, which withdraws a question about it.
 */
export function rulesPanel(league, inThisStage) {
  const { status, settings, previous_id } = league;
  const mine = myStanding(league);

  /** @type {(id: string, question: Parameters<typeof confirmed>[0], act: (league: League) => unknown) => HTMLElement} */
  const asking = (id, question, act) =>
    button(question.yes, async () => (await confirmed(question, inThisStage)) && act(league), { id });

  const rename = async () => (await onDemand(import('../moderation/actions.js'))).renameLeague(league.id);
  const buttons = [
    previous_id && link(`/league/${previous_id}`, t.league.lastSeason, { class: 'button', id: 'last-season' }),
    status === 'open' && mine && asking('leave', t.league.leave.open, leaveLeague),
    status === 'running' && mine?.playing ? asking('leave', t.league.leave.running, leaveLeague) : undefined,
    status === 'open' && isOrganiser(league) && asking('cancel', t.league.cancel, cancelLeague),
    !isOrganiser(league) && reportButton({ player: league.organiser, league }, t.league.report),
    account()?.moderator && button(t.league.rename, rename, { id: 'rename' }),
  ].filter(Boolean);
  return panel(
    t.league.rules.title,
    h('p', {}, t.league.rules.pairs, ' ', textFor(t.league.scorings, settings.scoring)?.about),
    hint(t.league.rules.lateMatches),
    buttons.length > 0 && actions(buttons),
  );
}
