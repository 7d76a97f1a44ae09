/**
 * @import {Match, Page, Player, RatingChange, PlayerStats, HeadToHead} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { get, write } from '../api/client.js';
import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { date, number } from '../text/format.js';
import { t } from '../text/language.js';
import { button } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { icon } from '../ui/icon.js';
import { actions, avatar, hint, panel } from '../ui/layout.js';
import { pagedList } from '../ui/paged-list.js';
import { matchRow } from '../ui/match-row.js';
import { toast } from '../ui/toasts.js';
import { openOfferDialog } from '../ui/offer-dialog.js';
import { ratingChart } from '../ui/rating-chart.js';
import { download } from '../ui/transfer.js';

/** @param {Visit} visit */
export async function playerScreen({ id }) {
  /** @type {Player} */
  const player = await get(`/v1/players/${id}`);
  const path = `/v1/players/${player.id}`;
  const isOther = account() && account()?.id !== player.id;

  /** @type {[PlayerStats, Page<RatingChange>, HeadToHead | undefined, {element: HTMLElement}]} */
  const [stats, ratings, versus, history] = await Promise.all([
    get(`${path}/stats`),
    get(`${path}/ratings`, { limit: 100 }),
    isOther ? get(`/v1/players/me/versus/${player.id}`) : undefined,
    pagedList(
      '/v1/matches',
      { player: player.id },
      (/** @type {Match} */ match) => matchRow(match, player.id),
      t.player.noMatches,
    ),
  ]);

  const saveCsv = () => download(`/v1/records?format=csv&player=${player.id}`, `${player.username}.csv`);
  const content = h(
    'div',
    { class: 'page' },
    heading(player),
    panel(t.player.stats, figures(stats), versus?.matches ? hint(t.player.versus(versus)) : undefined),
    ratings.items.length > 0 && panel(t.player.rating, ratingChart(ratings.items.toReversed())),
    panel(t.player.matches, history.element, button([icon('download'), t.player.csv], saveCsv)),
  );
  return { title: player.username, content };
}

/** @param {Player} player */
function heading(player) {
  const { id, username, rating, provisional, rated_matches } = player;
  const isMe = account()?.id === id;
  const block = async () => {
    if (!(await confirmed(t.player.block(username)))) return;
    await write('PUT', `/v1/me/blocks/${id}`);
    toast(t.player.blocked(username));
  };
  const standing = rated_matches ? t.player.standing(rating, provisional) : t.player.unrated;
  return h(
    'header',
    { class: 'profile' },
    avatar(player),
    h('div', {}, h('h1', {}, username), hint(standing), !player.bot && hint(t.player.since(date(player.created_at)))),
    !isMe &&
      actions(
        button(t.offers.challenge.title, () => openOfferDialog('challenge', username), { class: 'button primary' }),
        account() && !player.bot && button(t.player.block(username).yes, block),
      ),
  );
}

/** @param {PlayerStats} stats */
function figures(stats) {
  const values = { ...stats, tricksPerHand: stats.hands && stats.tricks / stats.hands };
  const items = Object.entries(t.player.figures).map(([name, label]) =>
    h('div', {}, h('dt', {}, label), h('dd', {}, number(values[/** @type {keyof typeof values} */ (name)]))),
  );
  return h('dl', { class: 'figures' }, items);
}
