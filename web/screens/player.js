/**
 * @import {HeadToHead, Match, Page, Player, PlayerStats, RatingChange} from '../api/types.js'
 * @import {Visit} from './types.js'
 * @typedef {Awaited<ReturnType<typeof fetchProfile>>} Profile
 */
import { get, write } from '../api/client.js';
import { addFriend, fetchFriends, removeFriend } from '../api/friends.js';
import { isBuiltIn } from '../api/match-facts.js';
import { fetchPlayer, isErased } from '../api/players.js';
import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { useStyles } from '../lib/styles.js';
import { date, dayAndMinute, number, signed } from '../text/format.js';
import { t } from '../text/players.js';
import { button } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { download } from '../ui/download.js';
import { icon } from '../ui/icon.js';
import { insightsPanel } from '../ui/insights.js';
import { actions, avatar, hint, panel } from '../ui/layout.js';
import { liveView } from '../ui/live-view.js';
import { matchRow } from '../ui/match-row.js';
import { openOfferDialog } from '../ui/offer-dialog.js';
import { pagedList } from '../ui/paged-list.js';
import { playerMark } from '../ui/player-marks.js';
import { ratingChart } from '../ui/rating-chart.js';
import { reportButton } from '../ui/report-button.js';

useStyles('players');

/** @param {Visit} visit */
export async function playerScreen({ id: idOrName, signal }) {
  /** @type {Player} From here on the id is used, since a name may pass to somebody else. */
  const { id, username } = await get(`/v1/players/${idOrName}`);
  const [profile, record, insights, history] = await Promise.all([
    liveView(() => fetchProfile(id), heading, { signal }),
    liveView(() => fetchRecord(id), recordPanels, { signal }),
    liveView(() => get(`/v1/players/${id}/insights`), insightsPanel, { signal }),
    pagedList(
      { path: '/v1/matches', query: { player: id }, whenEmpty: t.player.noMatches, signal },
      (/** @type {Match} */ match) => matchRow(match, id),
    ),
  ]);

  const saveCsv = () => download(`${username}.csv`, '/v1/records', { format: 'csv', player: id });
  const matches = panel(t.player.matches, history.element, button([icon('download'), t.player.csv], saveCsv));
  return {
    title: username,
    content: h('div', { class: 'page' }, profile.element, record.element, insights.element, matches),
  };
}

/** @param {string} id */
async function fetchProfile(id) {
  const ranking = get('/v1/leaderboard', { around: id, limit: 1 });
  const [profile, friends, { items }] = await Promise.all([fetchPlayer(id), fetchFriends(), ranking]);
  return { ...profile, rank: items.at(0)?.rank, isFriend: friends.some(({ player }) => player.id === id) };
}

/**
 * @param {string} id
 * @returns {Promise<[PlayerStats, Page<RatingChange>, HeadToHead | undefined]>}
 */
function fetchRecord(id) {
  const me = account();
  return Promise.all([
    get(`/v1/players/${id}/stats`),
    get(`/v1/players/${id}/ratings`, { limit: 100 }),
    me && me.id !== id ? get(`/v1/players/${me.id}/versus/${id}`) : undefined,
  ]);
}

/** @param {Awaited<ReturnType<typeof fetchRecord>>} record */
function recordPanels([stats, ratings, versus]) {
  return [
    panel(
      t.player.stats,
      figures(stats),
      versus?.matches ? hint(t.player.versus(versus)) : undefined,
      hint(t.player.publicOnly),
    ),
    ratings.items.length > 0 &&
      panel(t.player.rating, ratingChart(ratings.items.toReversed()), annulments(ratings.items)),
  ];
}

/** Explains the steps of the chart that no match made. @param {RatingChange[]} changes */
function annulments(changes) {
  const undone = changes.filter(({ annulment }) => annulment);
  const sum = undone.reduce((total, { before, after }) => total + after - before, 0);
  return undone.length > 0 && hint(t.player.annulled(undone.length, signed(sum)));
}

/** @param {Profile} profile */
function heading(profile) {
  const { player, isBlocked, rank } = profile;
  const { username, rating, provisional, rated_matches, created_at, away_until } = player;
  const standing = rated_matches ? t.player.standing(rating, provisional) : t.player.unrated;
  const away = away_until && t.common.awayUntil(dayAndMinute(away_until));
  const facts = isErased(player)
    ? [t.player.erased]
    : [
        rank ? `${standing} · ${t.player.rank(rank)}` : standing,
        !isBuiltIn(player) && t.player.since(date(created_at)),
        away,
        isBlocked && t.player.blocked,
      ];
  const lines = facts.map((fact) => fact && hint(fact));
  return h(
    'header',
    { class: 'profile' },
    avatar(player),
    h('div', {}, h('h1', {}, username), playerMark(player), lines),
    buttons(profile),
  );
}

/** @param {Profile} profile */
function buttons({ player, isBlocked, isFriend }) {
  const { id, username } = player;
  if (account()?.id === id || isErased(player)) return undefined;
  const path = /** @type {const} */ (`/v1/me/blocks/${id}`);
  const history = link(`/moderation/${id}/history`, t.player.moderate, { class: 'button', id: 'moderate' });
  const oversight = isBuiltIn(player) ? [] : [reportButton({ player }), account()?.moderator && history];
  if (isBlocked)
    return actions(
      button(t.player.unblock, () => write('DELETE', path), { id: 'unblock' }),
      oversight,
    );
  const challenge = () => openOfferDialog('challenge', username);
  const block = async () => (await confirmed(t.player.block(username))) && write('PUT', path);
  const friendship = isFriend
    ? button(t.friends.remove(username).yes, () => removeFriend(id), { id: 'unfriend' })
    : button(t.friends.add, () => addFriend(id), { id: 'befriend' });
  return actions(
    !player.banned && button(t.offers.challenge.title, challenge, { class: 'button primary', id: 'challenge' }),
    account() &&
      !isBuiltIn(player) && [
        !player.banned && friendship,
        button(t.player.block(username).yes, block, { id: 'block' }),
      ],
    oversight,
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
