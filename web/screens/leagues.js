/**
 * @import {League} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { myStanding, withOpenSeasons } from '../api/leagues.js';
import { account } from '../api/session.js';
import { describeStage } from '../league/stage.js';
import { h } from '../lib/dom.js';
import { t } from '../text/leagues.js';
import { accountNeeded } from '../ui/account-needed.js';
import { button } from '../ui/controls.js';
import { icon } from '../ui/icon.js';
import { hint, page, panel } from '../ui/layout.js';
import { onDemand } from '../ui/on-demand.js';
import { pagedList } from '../ui/paged-list.js';
import { row } from '../ui/rows.js';

/** Each league in a list comes with its whole table. */
const query = { limit: 10 };

/** @param {Visit} visit */
export async function leaguesScreen({ signal }) {
  const text = t.leagues;
  const [own, listed] = await Promise.all([
    account() &&
      pagedList({ path: '/v1/me/leagues', query, whenEmpty: text.noneOwn, extend: withOpenSeasons, signal }, leagueRow),
    pagedList({ path: '/v1/leagues', query, whenEmpty: text.noneListed, signal }, leagueRow),
  ]);
  const content = page(
    t.nav.leagues,
    own && panel(text.own, own.element),
    panel(text.organise, hint(text.about), wayToOrganise()),
    panel(text.listed, listed.element),
  );
  return { title: t.nav.leagues, content };
}

function wayToOrganise() {
  if (account()?.guest !== false) return accountNeeded(t.leagues.needsAccount);
  const open = async () => (await onDemand(import('../league/new-league.js'))).openNewLeagueDialog();
  return button(t.leagues.create, open, { class: 'button primary' });
}

/**
 * @param {League} league
 * @param {number} _index
 * @param {League[]} all
 */
function leagueRow(league, _index, all) {
  const awaitsMe = league.status === 'open' && !myStanding(league) && all.some(({ next_id }) => next_id === league.id);
  const mine = league.started_at ? myStanding(league) : undefined;
  const count = league.standings.length;
  const place = mine && [t.league.place(mine.rank, count), mine.playing && t.league.toPlay(mine.playing)];
  return row({
    lead: h('span', { class: 'avatar' }, icon('trophy')),
    title: league.name,
    detail: [
      awaitsMe && h('div', { class: 'unread' }, t.league.nextSeason),
      [describeStage(league), ...(place ?? [t.league.players(count)])].filter(Boolean).join(' · '),
    ],
    path: `/league/${league.id}`,
  });
}
