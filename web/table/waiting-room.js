/**
 * Draws a match that has no second player, because it is waiting or was cancelled.
 *
 * @import {Match, Preferences} from '../api/types.js'
 * @import {Child} from '../lib/dom.js'
 * @typedef {(choices: Preferences) => Promise<Match>} Join
 */
import { choicesForClock } from '../api/defaults.js';
import { cancelMatch } from '../api/matches.js';
import { HELP, helpOf } from '../api/plans.js';
import { account } from '../api/session.js';
import { isChallengeToMe } from '../api/store.js';
import { h } from '../lib/dom.js';
import { goToMatch, link, returningHere } from '../lib/navigation.js';
import { useStyles } from '../lib/styles.js';
import { terms } from '../text/format.js';
import { textFor } from '../text/language.js';
import { t } from '../text/waiting.js';
import { accountNeeded } from '../ui/account-needed.js';
import { cardBack } from '../ui/card.js';
import { button } from '../ui/controls.js';
import { countdown } from '../ui/countdown.js';
import { helpChoice } from '../ui/help-choice.js';
import { actions, hint } from '../ui/layout.js';
import { shareLink } from '../ui/share-link.js';

useStyles('waiting');

/** @type {Map<string, Preferences>} What the visitor has chosen, by the match's id. It outlasts a redraw of the room. */
const chosenHelp = new Map();

/**
 * @param {Match} match
 * @param {Join} join
 * @param {Preferences} [own] The visitor's usual choices, if they have any.
 */
export function waitingRoom(match, join, own) {
  const { title, content } = partsOf(match, join, own);
  const expiry = match.expires_at && h('p', {}, h('b', {}, t.waiting.closesIn, ' ', countdown(match.expires_at)));
  const [creator] = match.players;
  // The creator's page is where they can be reported or blocked.
  const about = !match.you && hint(link(`/player/${creator.id}`, t.waiting.about(creator.username), { id: 'creator' }));
  // A fast match waits only minutes, which its creator should see before they leave to send the link.
  return room(title, hint(terms(match.settings)), match.you && expiry, ...content, !match.you && expiry, about);
}

/** The server tells an outsider no more than that the match no longer waits. */
export function closedInvite() {
  const signIn = !account() && hint(t.waiting.yours, ' ', link(returningHere('/sign-in'), t.common.signIn));
  return room(t.waiting.closed, h('p', {}, t.waiting.askAgain), homeLink(), signIn);
}

const homeLink = () => link('/', t.common.home, { class: 'button primary' });

/**
 * @param {string} title
 * @param {Child[]} content
 */
function room(title, ...content) {
  return h(
    'div',
    { class: 'felt waiting-room' },
    h('div', { class: 'deck' }, cardBack(), cardBack(), cardBack()),
    h('section', { class: 'panel stack' }, h('h1', {}, title), ...content),
  );
}

/**
 * @param {Match} match
 * @param {Join} join
 * @param {Preferences} [own]
 * @returns {{title: string, content: Child[]}}
 */
function partsOf(match, join, own) {
  const creator = match.players[0].username;
  const invited = match.invited?.username;
  if (match.result) {
    const { reason } = match.result;
    const ending = invited && reason === 'expired' ? t.waiting.unanswered : textFor(t.waiting.ended, reason);
    const title = ending ?? t.refusals.match_not_waiting;
    return { title, content: [invited && hint(t.common.versus(creator, invited)), homeLink()] };
  }
  if (match.you) {
    const withdraw = button(t.waiting.withdraw, () => cancelMatch(match));
    return {
      title: invited ? t.common.waitingFor(invited) : t.waiting.forAnyone,
      content: [invitation(match), withdraw],
    };
  }

  const help = helpFor(match, own);
  /** @param {string} label */
  const sit = (label) => button(label, async () => goToMatch(await join(help.choices())), { class: 'button primary' });
  if (isChallengeToMe(match)) {
    const decline = button(t.waiting.decline, () => cancelMatch(match));
    return { title: t.waiting.challenges(creator), content: [help.element, actions(sit(t.waiting.accept), decline)] };
  }
  if (invited) return { title: t.common.versus(creator, invited), content: [hint(t.common.waitingFor(invited))] };

  if (match.settings.rated && account()?.guest !== false) {
    return { title: t.waiting.invites(creator), content: accountNeeded(t.waiting.ratedNeedsAccount) };
  }
  const signIn = link(returningHere('/sign-in'), t.waiting.signInFirst);
  const asGuest = !account() && hint(t.waiting.asGuest, ' ', signIn);
  return { title: t.waiting.invites(creator), content: [help.element, actions(sit(t.waiting.sit)), asGuest] };
}

/**
 * @param {Match} match
 * @param {Preferences} [own]
 */
function helpFor({ id, settings }, own) {
  const choices = () => chosenHelp.get(id) ?? own ?? choicesForClock(settings);
  return { element: helpChoice(settings, helpOf(choices()), (level) => chosenHelp.set(id, HELP[level])), choices };
}

/** @param {Match} match */
function invitation({ invite_code: code, invite_url }) {
  if (!code || !invite_url) return undefined;
  return [
    h('p', {}, t.waiting.sendLink),
    ...shareLink(invite_url, `/join/${code}`),
    hint(t.waiting.orCode, ' ', h('code', {}, code.replace(/.{5}(?=.)/g, '$&-'))),
  ];
}
