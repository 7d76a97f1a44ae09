/**
 * @import {Friend, Opponent, Page, Player} from '../api/types.js'
 * @import {Child} from '../lib/dom.js'
 * @import {Visit} from './types.js'
 */
import { get } from '../api/client.js';
import { addFriend, fetchFriends, removeFriend } from '../api/friends.js';
import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { link, returningHere } from '../lib/navigation.js';
import { date, dayAndMinute } from '../text/format.js';
import { t } from '../text/players.js';
import { button } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { icon } from '../ui/icon.js';
import { avatar, hint, panel } from '../ui/layout.js';
import { liveView } from '../ui/live-view.js';
import { nameForm } from '../ui/name-form.js';
import { openOfferDialog } from '../ui/offer-dialog.js';
import { playerMark } from '../ui/player-marks.js';
import { playersPage } from '../ui/players-page.js';
import { row, rowList } from '../ui/rows.js';

const MOST_OPPONENTS = 20;

/** @param {Visit} visit */
export async function friendsScreen({ signal }) {
  const text = t.friends;
  if (!account()) {
    const signIn = link(returningHere('/sign-in'), t.common.signIn, { class: 'button primary' });
    return playersPage(text.title, h('section', { class: 'panel stack' }, hint(text.needsAccount), signIn));
  }
  const lists = await liveView(fetchLists, listPanels, { signal });
  const byName = nameForm({ submit: text.add, refusals: text.refusals }, addFriend);
  return playersPage(text.title, lists.element, panel(text.byName, hint(text.byNameHint), byName));
}

/** @returns {Promise<[Friend[], Page<Opponent>]>} */
function fetchLists() {
  return Promise.all([fetchFriends(), get('/v1/me/opponents', { limit: MOST_OPPONENTS })]);
}

/** @param {Awaited<ReturnType<typeof fetchLists>>} lists */
function listPanels([friends, opponents]) {
  const text = t.friends;
  const isFriend = (/** @type {Opponent} */ { player }) => friends.some((friend) => friend.player.id === player.id);
  const others = opponents.items.filter((opponent) => !isFriend(opponent));
  return [
    h('section', { class: 'panel stack' }, friends.length ? rowList(friends.map(friendRow)) : hint(text.none)),
    others.length > 0 && panel(text.opponents, rowList(others.map(opponentRow))),
  ];
}

/** @param {Friend} friend */
function friendRow({ player, mutual }) {
  const question = t.friends.remove(player.username);
  const remove = async () => (await confirmed(question)) && removeFriend(player.id);
  const attributes = { class: 'icon-button', id: `unfriend-${player.id}`, 'aria-label': question.title };
  const detail = player.away_until ? t.common.awayUntil(dayAndMinute(player.away_until)) : mutual && t.friends.mutual;
  return playerRow(player, detail, button(icon('close'), remove, attributes));
}

/** @param {Opponent} opponent */
function opponentRow({ player, last_played_at }) {
  const label = t.friends.addNamed(player.username);
  const attributes = { class: 'icon-button', id: `befriend-${player.id}`, 'aria-label': label, title: label };
  return playerRow(
    player,
    date(last_played_at),
    button(icon('plus'), () => addFriend(player.id), attributes),
  );
}

/**
 * @param {Player} player
 * @param {Child} detail
 * @param {HTMLElement} listButton
 */
function playerRow(player, detail, listButton) {
  const { id, username } = player;
  const attributes = { id: `challenge-${id}`, 'aria-label': t.friends.challenge(username) };
  const challenge = button(t.offers.challenge.title, () => openOfferDialog('challenge', username), attributes);
  const end = [player.banned ? playerMark(player) : challenge, listButton];
  return row({ lead: avatar(player), title: username, detail, path: `/player/${id}`, end });
}
