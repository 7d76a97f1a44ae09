/**
 * @import {Match} from '../api/types.js'
 * @import {Child} from '../lib/dom.js'
 */
import { awayUntil, isMyTurn, outlastsLeague } from '../api/match-facts.js';
import { unreadIn } from '../api/unread.js';
import { h } from '../lib/dom.js';
import { date, dayAndMinute, number, terms } from '../text/format.js';
import { textFor } from '../text/language.js';
import { t } from '../text/rows.js';
import { icon } from './icon.js';
import { avatar } from './layout.js';
import { row } from './rows.js';

/**
 * Draws a match as a row, from the side of `playerId`. Its title is the opponent's name.
 *
 * @param {Match} match
 * @param {string | undefined} playerId
 * @param {Child} [end]
 */
export function matchRow(match, playerId, end) {
  const self = match.players.find((player) => player.id === playerId);
  const seated = match.players.find((player) => player !== self);
  const other = seated ?? match.invited;
  // The score did not decide a match that ended early, so the row says what did.
  const earlyEnd = match.result && textFor(t.rows.endings, match.result.reason);
  const standing = earlyEnd ?? (self && seated && `${number(self.score)} : ${number(seated.score)}`);
  const back = match.turn && seated && awayUntil(match, seated.seat);
  const notes = [back && t.common.awayUntil(dayAndMinute(back)), outlastsLeague(match) && t.rows.afterLeague];

  const unread = unreadIn(match).length;
  const mark = unread > 0 && h('div', { class: 'unread' }, icon('chat'), t.common.unread(unread));

  return row({
    lead: other ? avatar(other) : h('span', { class: 'avatar' }, icon('link')),
    title: other?.username ?? t.rows.emptySeat,
    detail: [
      standing && h('b', {}, standing, ' · '),
      about(match),
      notes.map((note) => note && h('div', {}, note)),
      mark,
    ],
    // A player who is on turn has come for the cards.
    path: `/match/${match.id}${unread && !isMyTurn(match) ? '?messages' : ''}`,
    end: self?.outcome ? h('span', { class: `tag ${self.outcome}` }, textFor(t.outcomes, self.outcome)) : end,
  });
}

/** @param {Match} match */
function about({ hand, result, settings, updated_at, league_id, annulled, exposed }) {
  if (!hand && !result) return terms(settings);
  const stage = hand ? t.terms.hand(hand.number) : date(updated_at);
  const rating = annulled ? t.terms.annulled : settings.rated && !exposed && t.terms.rated;
  const kinds = [league_id && t.terms.league, rating, settings.private && t.terms.private];
  return [stage, ...kinds].filter(Boolean).join(' · ');
}
