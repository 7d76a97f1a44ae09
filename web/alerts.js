/**
 * Tells the player, on every screen, about matches other than the one in view.
 *
 * @import {Match} from './api/types.js'
 * @import {Child} from './lib/dom.js'
 * @import {IconName} from './ui/icon.js'
 */
import { hasFastClock, isMyTurn } from './api/match-facts.js';
import { isChallengeToMe, matchChanged, openMatches, unseenRefusals } from './api/store.js';
import { allUnread } from './api/unread.js';
import { h } from './lib/dom.js';
import { link } from './lib/navigation.js';
import { currentPath } from './lib/urls.js';
import { t } from './text/common.js';
import { countdown } from './ui/countdown.js';
import { icon } from './ui/icon.js';
import { toast } from './ui/toasts.js';

/** @param {{id: string}} match */
const isElsewhere = (match) => currentPath() !== `/match/${match.id}`;

/** Returns at most two links, which is what fits in a phone's bar: one about play, and one about the rest. */
export function alertLinks() {
  const open = openMatches().filter(isElsewhere);
  return [playAlert(open), challengeAlert(open), messageAlert()].filter(Boolean).slice(0, 2);
}

/** @param {Match[]} open */
function playAlert(open) {
  const turns = open.filter(isMyTurn);
  const [first] = turns;
  if (first?.turn?.deadline && hasFastClock(first)) {
    return alertLink(first, 'cards', t.alerts.yourTurn, countdown(first.turn.deadline));
  }
  // On a fast clock the turn will be back in seconds, so that match goes before turns that can wait.
  const running = open.filter((match) => match.turn && hasFastClock(match));
  if (running.length) return alertLink(running[0], 'cards', t.alerts.inPlay, running.length);
  return first && alertLink(first, 'cards', t.alerts.yourTurn, turns.length);
}

/** @param {Match[]} open */
function challengeAlert(open) {
  const challenges = open.filter(isChallengeToMe);
  if (challenges.length) return alertLink(challenges[0], 'target', t.alerts.challenge, challenges.length);
  const refusals = unseenRefusals().filter(isElsewhere);
  return refusals.length > 0 && alertLink(refusals[0], 'close', t.alerts.notAccepted, refusals.length);
}

/** At a table a phone has no room for the navigation, whose dot tells of messages elsewhere. */
function messageAlert() {
  const unread = allUnread().filter(({ match_id }) => isElsewhere({ id: match_id }));
  const isAtTable = currentPath().startsWith('/match/');
  const content = [icon('chat'), h('span', {}, t.alerts.message), ' ', h('b', {}, unread.length)];
  return isAtTable && unread[0] && link(`/match/${unread[0].match_id}?messages`, content, { id: 'alert-messages' });
}

/**
 * @param {Match} match
 * @param {IconName} name
 * @param {string} label
 * @param {Child} badge
 */
function alertLink({ id }, name, label, badge) {
  return link(`/match/${id}`, [icon(name), h('span', {}, label), ' ', h('b', {}, badge)], { id: `alert-${id}` });
}

matchChanged.listen(({ match, before }) => {
  const wasJoined = before?.status === 'waiting' && match.status === 'active' && match.you?.seat === 0;
  const hasEnded = before?.status === 'active' && match.status === 'finished';
  if (!match.you || !(wasJoined || hasEnded) || !isElsewhere(match)) return;
  const news = t.alerts[wasJoined ? 'started' : 'ended'](match.players[1 - match.you.seat].username);
  toast([news, ' ', link(`/match/${match.id}`, t.common.toTable)]);
});
