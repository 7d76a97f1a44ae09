/** @import {Match} from '../api/types.js' */
import { isChallengeToMe, openMatches } from '../api/store.js';
import { joinMatch, offerRematch } from '../api/matches.js';
import { h } from '../lib/dom.js';
import { goToMatch } from '../lib/navigation.js';
import { number, signed } from '../text/format.js';
import { t } from '../text/language.js';
import { button } from '../ui/controls.js';
import { actions, hint } from '../ui/layout.js';
import { describeResult } from './commentary.js';
import { nearSeat } from './felt.js';

/** @param {Match} match A finished match. */
export function resultCard(match) {
  const { headline, cause } = describeResult(match);
  const seat = nearSeat(match);
  const { score, rating_before: before, rating_after: after } = match.players[seat];
  const opponent = match.players[1 - seat];
  const offer = openMatches().find((open) => open.rematch_of === match.id && isChallengeToMe(open));
  const rematch = async () => goToMatch(await (offer ? joinMatch(offer) : offerRematch(match)));

  return h(
    'section',
    { class: 'panel stack result', id: 'result', tabindex: -1 },
    h('h2', {}, headline),
    h('p', { class: 'final-score' }, `${number(score)} : ${number(opponent.score)}`),
    cause && hint(cause),
    match.you && before && after && hint(t.result.rating(after, signed(after - before))),
    offer && h('p', { role: 'status' }, t.result.rematchOffered(opponent.username)),
    actions(
      match.you &&
        button(offer ? t.result.acceptRematch : t.result.rematch, rematch, { class: 'button primary', id: 'rematch' }),
      h('a', { class: 'button', id: 'review', href: `/match/${match.id}/review` }, t.result.review),
    ),
  );
}
