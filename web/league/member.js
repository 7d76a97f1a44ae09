/** @import {League} from '../api/types.js' */
import { myStanding } from '../api/leagues.js';
import { isMyTurn } from '../api/match-facts.js';
import { account } from '../api/session.js';
import { matchesChanged, openMatches } from '../api/store.js';
import { unreadChanged } from '../api/unread.js';
import { h } from '../lib/dom.js';
import { fillGuarded } from '../lib/taps.js';
import { t } from '../text/leagues.js';
import { callBackOffers } from '../ui/call-back.js';
import { panel } from '../ui/layout.js';
import { matchRow } from '../ui/match-row.js';
import { rowList } from '../ui/rows.js';

/** Shows a member whom they still have to play, and how to be called back. @param {AbortSignal} signal */
export function createMemberPart(signal) {
  const element = h('div', { class: 'group' });
  /** @type {League | undefined} */
  let shown;
  /** @type {ReturnType<typeof callBackOffers> | undefined} */
  let offers;

  /** @param {League} league */
  function draw(league) {
    shown = league;
    const mine = myStanding(league);
    if (!mine || !(league.status === 'open' || mine.playing)) return fillGuarded(element);
    offers ??= callBackOffers('league', league.id, redraw, signal);
    fillGuarded(element, stillToPlay(league), offers());
  }

  const redraw = () => shown && draw(shown);
  matchesChanged.listen(redraw, signal);
  unreadChanged.listen(redraw, signal);
  return { element, draw };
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
