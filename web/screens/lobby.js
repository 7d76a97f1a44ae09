/**
 * @import {Match} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { isSlow } from '../api/match-facts.js';
import { joinMatch } from '../api/seats.js';
import { isMine } from '../api/store.js';
import { h } from '../lib/dom.js';
import { goToMatch } from '../lib/navigation.js';
import { number, terms } from '../text/format.js';
import { t } from '../text/lobby.js';
import { codeForm } from '../ui/code-form.js';
import { button } from '../ui/controls.js';
import { icon } from '../ui/icon.js';
import { avatar, page, panel } from '../ui/layout.js';
import { openOfferDialog } from '../ui/offer-dialog.js';
import { pagedList } from '../ui/paged-list.js';
import { row } from '../ui/rows.js';

const REFRESH_EVERY = 5000;

/** @param {Visit} visit */
export async function lobbyScreen({ signal }) {
  const live = { signal, interval: REFRESH_EVERY };
  // Most matches against a bot that are still active have been abandoned.
  const query = /** @type {const} */ ({ status: 'active', bots: false, limit: 10 });
  const [waiting, active] = await Promise.all([
    pagedList({ path: '/v1/lobby', whenEmpty: t.lobby.nobodyWaits, ...live }, waitingRow),
    pagedList({ path: '/v1/matches', query, whenEmpty: t.lobby.nobodyPlays, ...live }, activeRow),
  ]);
  const content = page(
    t.nav.lobby,
    panel(
      t.lobby.waiting,
      waiting.element,
      button(t.offers.open.title, () => openOfferDialog('open')),
    ),
    panel(t.lobby.playing, active.element),
    panel(t.lobby.haveCode, codeForm()),
  );
  return { title: t.nav.lobby, content };
}

/** @param {Match} match */
function waitingRow(match) {
  const [creator] = match.players;
  // A rated table is shown first. It needs an account, and one stray tap should not put a rating at stake.
  // So is a slow one, where it matters how many cards the player wants to be asked for.
  const join = async () => goToMatch(match.settings.rated || isSlow(match) ? match : await joinMatch(match, {}));
  const attributes = {
    class: 'button primary',
    id: `join-${match.id}`,
    'aria-label': t.lobby.joinWith(creator.username),
  };
  return row({
    lead: avatar(creator),
    title: creator.username,
    detail: [creator.rated_matches > 0 && h('b', {}, creator.rating, ' · '), terms(match.settings)],
    path: `/match/${match.id}`,
    end: isMine(match) ? h('span', { class: 'tag' }, t.common.you) : button(t.lobby.join, join, attributes),
  });
}

/** @param {Match} match */
function activeRow({ id, players: [first, second], settings }) {
  return row({
    lead: h('span', { class: 'avatar' }, icon('eye')),
    title: t.common.versus(first.username, second.username),
    detail: [h('b', {}, `${number(first.score)} : ${number(second.score)} · `), terms(settings)],
    path: `/match/${id}`,
  });
}
