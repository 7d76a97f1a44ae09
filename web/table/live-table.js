/**
 * A match in play, for its players and for spectators.
 *
 * @import {Dealt, Match, Played} from '../api/types.js'
 * @import {Scene} from './scene.js'
 */
import { playCard, sentCardsChanged, unconfirmedCard } from '../api/moves.js';
import { keepTrying } from '../api/retry.js';
import { account } from '../api/session.js';
import { isMyTurn, latestOf, matchChanged, matchesChanged, myTurns } from '../api/store.js';
import { noteCards } from '../deal/notes.js';
import { h } from '../lib/dom.js';
import { link, returningHere } from '../lib/navigation.js';
import { fillGuarded, guardTaps } from '../lib/taps.js';
import { suitName } from '../text/format.js';
import { t } from '../text/table.js';
import { icon } from '../ui/icon.js';
import { onDemand } from '../ui/on-demand.js';
import { refusal } from '../ui/refusal.js';
import { announce, toast } from '../ui/toasts.js';
import { describeEvent, describeHand, describeResult, describeTrick, describeTurn } from './commentary.js';
import { createFelt } from './felt.js';
import { animateBetween } from './pacing.js';
import { afterPlay, sceneOf } from './scene.js';
import { createSidePanel } from './side-panel.js';

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function createLiveTable(match, signal) {
  /** The version on screen. It trails the store while the cards in between are animated. */
  let shown = match;
  let isAnimating = false;

  const felt = createFelt(match, match.you && pick);
  const sidePanel = createSidePanel(match, signal);

  /** @param {string} card */
  async function pick(card) {
    const { you, hand } = shown;
    // Out of turn, the caption says whom the table waits for.
    if (!you || isAnimating || unconfirmedCard(shown) || !isMyTurn(shown)) return;
    if (!you.legal_cards.includes(card)) {
      const warning = t.table.mustFollow(suitName(hand?.led?.[1] ?? ''));
      say(warning);
      return drawShown(warning);
    }
    guardTaps(felt.nearFan);
    await playCard(shown, card).catch((error) => toast(refusal(error)));
  }

  async function catchUp() {
    if (isAnimating) return;
    const hasMoved = shown.version < latestOf(match).version;
    isAnimating = true;
    while (shown.version < latestOf(match).version && !signal.aborted) {
      const target = latestOf(match);
      await animateBetween(shown, target, showEvent);
      shown = target;
    }
    shown = latestOf(match);
    isAnimating = false;
    if (signal.aborted) return;

    drawShown();
    if (hasMoved) say(describeTurn(shown) ?? describeResult(shown).headline);
    if (hasMoved && shown.result) keepTrying(showResult, signal);
  }

  async function showResult() {
    const { createResult } = await onDemand(import('./result.js'));
    if (signal.aborted) return;
    const result = createResult(shown, signal);
    fillGuarded(felt.overlay, result);
    // After Resign, which is below the table on a phone, the result would be out of view.
    scrollTo(0, 0);
    result.focus({ preventScroll: true });
  }

  /**
   * @param {Scene} scene
   * @param {Dealt | Played} event
   */
  function showEvent(scene, event) {
    const isPlay = event.type === 'played';
    if (isPlay && !scene.trick.length) {
      felt.draw(latestOf(match), scene, { caption: describeHand(shown, event) });
      return say(describeHand(shown, event));
    }
    const taken = isPlay ? describeTrick(shown, event) : undefined;
    felt.draw(latestOf(match), scene, { caption: taken });
    say([describeEvent(shown, event), taken].join(' '));
  }

  /** @param {string} [warning] Replaces the usual caption. */
  function drawShown(warning) {
    if (isAnimating) return;
    noteCards(shown);
    const sent = unconfirmedCard(shown);
    if (sent && shown.you) {
      const scene = afterPlay(sceneOf(shown), { seat: shown.you.seat, card: sent.card });
      felt.draw(shown, scene, sent.isLate ? { warning: t.table.notConfirmed, unconfirmed: sent.card } : {});
      if (sent.isLate) say(t.table.notConfirmed);
    } else {
      const legal = isMyTurn(shown) ? shown.you?.legal_cards : undefined;
      felt.draw(shown, sceneOf(shown), { caption: describeTurn(shown), warning, legal });
    }
    sidePanel.draw(shown);
    drawShortcut();
  }

  function drawShortcut() {
    if (!isAnimating) fillGuarded(felt.shortcut, shortcutFrom(shown));
  }

  /** @param {string} text */
  function say(text) {
    if (!signal.aborted) announce(text);
  }

  matchChanged.listen((change) => change.match.id === match.id && catchUp(), signal);
  matchesChanged.listen(drawShortcut, signal);
  sentCardsChanged.listen(() => drawShown(), signal);
  drawShown();
  if (match.result) keepTrying(showResult, signal);
  const title = t.common.versus(match.players[0].username, match.players[1].username);
  return h(
    'div',
    { class: 'room live' },
    h('h1', { class: 'visually-hidden' }, title),
    felt.element,
    sidePanel.element,
  );
}

/**
 * Returns the link beside the caption, if there is anywhere that the viewer is likely to want to go.
 *
 * @param {Match} match
 */
function shortcutFrom(match) {
  // A player who is signed out sees their own match as a spectator does.
  if (!account()) return link(returningHere('/sign-in'), t.table.signInToPlay, { class: 'button', id: 'sign-in' });
  const next = match.you && !isMyTurn(match) && myTurns().find(({ id }) => id !== match.id);
  return (
    next && link(`/match/${next.id}`, [t.table.next, icon('next')], { class: 'button gold', id: `next-${next.id}` })
  );
}
