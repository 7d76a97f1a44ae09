/**
 * @import {Match} from '../api/types.js'
 * @import {Child} from '../lib/dom.js'
 */
import { h } from '../lib/dom.js';
import { date, number, terms } from '../text/format.js';
import { t, textFor } from '../text/language.js';
import { icon } from './icon.js';
import { avatar, row } from './layout.js';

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
  const score = self && seated && `${number(self.score)} : ${number(seated.score)}`;

  return row({
    lead: other ? avatar(other) : h('span', { class: 'avatar' }, icon('link')),
    title: other?.username ?? t.home.emptySeat,
    detail: [score && h('b', {}, score, ' · '), about(match)],
    href: `/match/${match.id}`,
    end: self?.outcome ? h('span', { class: `tag ${self.outcome}` }, textFor(t.outcomes, self.outcome)) : end,
  });
}

/** @param {Match} match */
function about({ hand, result, settings, updated_at }) {
  if (!hand && !result) return terms(settings);
  const stage = hand ? t.review.hand(hand.number) : date(updated_at);
  return settings.rated ? `${stage} · ${t.terms.rated}` : stage;
}
