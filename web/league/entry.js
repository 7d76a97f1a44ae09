/** @import {League} from '../api/types.js' */
import { fetchDefaults } from '../api/defaults.js';
import { isOrganiser, myStanding } from '../api/leagues.js';
import { h } from '../lib/dom.js';
import { fillGuarded } from '../lib/taps.js';
import { t } from '../text/leagues.js';
import { hint, panel } from '../ui/layout.js';
import { shareLink } from '../ui/share-link.js';
import { entrantsPanel } from './entrants.js';
import { isFull, joinPanel } from './joining.js';

/** Shows an open league's link, the way to join it, and who has joined. */
export async function createEntryPart() {
  const own = await fetchDefaults();
  const waysIn = h('div', { class: 'group' });
  const entrants = h('div', { class: 'group' });
  const element = h('div', { class: 'group' }, waysIn, entrants);
  const whileOpen = new AbortController();
  let drawnFor = '';

  /** @param {League} league */
  function draw(league) {
    if (league.status !== 'open') {
      whileOpen.abort();
      return fillGuarded(element);
    }
    const isMember = Boolean(myStanding(league));
    const state = [isFull(league), isMember].join();
    // The form is left alone while others join, or it would lose the visitor's choice.
    if (state !== drawnFor) {
      fillGuarded(waysIn, (isMember || isOrganiser(league)) && sharePanel(league), !isMember && joinPanel(league, own));
    }
    drawnFor = state;
    fillGuarded(entrants, entrantsPanel(league, whileOpen.signal));
  }

  return { element, draw };
}

/** @param {League} league */
function sharePanel({ id, url }) {
  return panel(t.league.invite, hint(t.league.sendLink), shareLink(url, `/league/${id}`));
}
