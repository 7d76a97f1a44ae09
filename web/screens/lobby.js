/**
 * @import {Match} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { isMine } from '../api/store.js';
import { joinMatch } from '../api/matches.js';
import { h } from '../lib/dom.js';
import { go, goToMatch } from '../lib/navigation.js';
import { number, terms } from '../text/format.js';
import { t } from '../text/language.js';
import { button, field, form } from '../ui/controls.js';
import { icon } from '../ui/icon.js';
import { avatar, page, panel, row } from '../ui/layout.js';
import { pagedList } from '../ui/paged-list.js';
import { openOfferDialog } from '../ui/offer-dialog.js';

const REFRESH_EVERY = 5000;

/** @param {Visit} visit */
export async function lobbyScreen({ signal }) {
  const lists = await Promise.all([
    pagedList('/v1/lobby', {}, waitingRow, t.lobby.nobodyWaits),
    pagedList('/v1/matches', { status: 'active', limit: 10 }, activeRow, t.lobby.nobodyPlays),
  ]);
  const [waiting, active] = lists;

  // If a refresh fails, the lists stay as they are until the next one.
  const refresh = () => document.hidden || Promise.allSettled(lists.map((list) => list.refresh()));
  const timer = signal.aborted ? undefined : setInterval(refresh, REFRESH_EVERY);
  signal.addEventListener('abort', () => clearInterval(timer));

  /** @param {Record<string, string>} values */
  const action = ({ code }) => go(`/join/${code.replace(/.*\/join\/|\?.*|\W/g, '') || '-'}`);
  const content = page(
    t.lobby.title,
    panel(
      t.lobby.waiting,
      waiting.element,
      button(t.offers.open.title, () => openOfferDialog('open')),
    ),
    panel(t.lobby.playing, active.element),
    panel(t.lobby.haveCode, form({ submit: t.lobby.useCode, action }, field(t.lobby.code, { name: 'code' }))),
  );
  return { title: t.lobby.title, content };
}

/** @param {Match} match */
function waitingRow(match) {
  const [creator] = match.players;
  const join = async () => goToMatch(await joinMatch(match));
  const attributes = {
    class: 'button primary',
    id: `join-${match.id}`,
    'aria-label': t.lobby.joinWith(creator.username),
  };
  return row({
    lead: avatar(creator),
    title: creator.username,
    detail: [!creator.guest && h('b', {}, creator.rating, ' · '), terms(match.settings)],
    href: `/match/${match.id}`,
    end: isMine(match) ? h('span', { class: 'tag' }, t.table.you) : button(t.lobby.join, join, attributes),
  });
}

/** @param {Match} match */
function activeRow({ id, players: [first, second], settings }) {
  return row({
    lead: h('span', { class: 'avatar' }, icon('eye')),
    title: t.table.versus(first.username, second.username),
    detail: [h('b', {}, `${number(first.score)} : ${number(second.score)} · `), terms(settings)],
    href: `/match/${id}`,
  });
}
