/**
 * A match in play, for its players and for spectators.
 *
 * @import {Dealt, Match, Played} from '../api/types.js'
 * @import {Scene} from './scene.js'
 */
import { matchesChanged, isMyTurn, myTurns } from '../api/store.js';
import { playCard, resign, setAutoPlay } from '../api/matches.js';
import { noteCards } from '../deal/notes.js';
import { fill, h } from '../lib/dom.js';
import { refusal, suitName, terms } from '../text/format.js';
import { t } from '../text/language.js';
import { button, checkbox } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { icon } from '../ui/icon.js';
import { hint, panel } from '../ui/layout.js';
import { announce, toast } from '../ui/toasts.js';
import { describeEvent, describeHand, describeResult, describeTrick, describeTurn } from './commentary.js';
import { createFelt } from './felt.js';
import { animateBetween } from './pacing.js';
import { resultCard } from './result.js';
import { afterPlay, sceneOf } from './scene.js';
import { scoreSheet } from './score-sheet.js';

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function createLiveTable(match, signal) {
  /** The version on screen. It trails `latest` while the cards in between are animated. */
  let shown = match;
  let latest = match;
  let catchingUp = false;

  /** @type {number | undefined} The match's version when the player last sent a card. */
  let playedAt;

  const isBusy = () => catchingUp || playedAt === shown.version;

  const felt = createFelt(match, match.you && pick);
  const sheet = h('div');
  const controls = match.you ? playerControls(match) : hint(t.table.watching);
  const aside = panel(t.table.scores, hint(terms(match.settings)), sheet, controls);

  /** @param {string} card */
  async function pick(card) {
    const { you, hand } = shown;
    if (!you || isBusy()) return;
    if (!isMyTurn(shown)) return toast(t.refusals.not_your_turn);
    if (!you.legal_cards.includes(card)) return toast(t.table.mustFollow(suitName(hand?.led?.[1] ?? '')));

    const from = shown;
    playedAt = from.version;
    felt.draw(afterPlay(sceneOf(from), { seat: you.seat, card }), {});
    const error = await playCard(from, card).catch((reason) => reason);
    // The request may have failed although the card was played. In that case the stream has brought a newer version.
    if (from.version < latest.version) return;
    if (error) toast(refusal(error));
    playedAt = undefined;
    drawShown();
  }

  /** @param {Match} changed */
  async function update(changed) {
    if (changed.version < latest.version) return;
    latest = changed;
    if (catchingUp) return;

    const moved = shown.version < latest.version;
    const hadFocus = felt.element.contains(document.activeElement);
    catchingUp = true;

    while (shown.version < latest.version && !signal.aborted) {
      const target = latest;
      await animateBetween(shown, target, showEvent);
      shown = target;
    }
    shown = latest;
    catchingUp = false;
    drawShown();
    if (moved) say(describeTurn(shown) ?? describeResult(shown).headline);
    if (moved && hadFocus) felt.overlay.querySelector('section')?.focus();
  }

  /**
   * @param {Scene} scene
   * @param {Dealt | Played} event
   */
  function showEvent(scene, event) {
    const isPlay = event.type === 'played';
    if (isPlay && !scene.trick.length) {
      felt.draw(scene, { caption: describeHand(match, event) });
      return say(describeHand(match, event));
    }
    const taken = isPlay ? describeTrick(match, event) : undefined;
    felt.draw(scene, { caption: taken });
    say([describeEvent(match, event), taken].join(' '));
  }

  function drawShown() {
    if (isBusy()) return;
    noteCards(shown);
    const legal = isMyTurn(shown) ? shown.you?.legal_cards : undefined;
    felt.draw(sceneOf(shown), { caption: describeTurn(shown), legal, deadline: shown.turn?.deadline });
    fill(sheet, scoreSheet(shown));
    controls.hidden = Boolean(shown.result);
    drawWhatNext();
  }

  function drawWhatNext() {
    if (isBusy()) return;
    const next = shown.you && !isMyTurn(shown) && myTurns().find(({ id }) => id !== match.id);
    const link =
      next && h('a', { class: 'button gold', id: 'next', href: `/match/${next.id}` }, t.table.next, icon('next'));
    fill(felt.nextMatch, link);
    fill(felt.overlay, shown.result && resultCard(shown));
  }

  /** @param {string} text */
  function say(text) {
    if (!signal.aborted) announce(text);
  }

  matchesChanged.listen(drawWhatNext, signal);
  drawShown();
  const heading = h(
    'h1',
    { class: 'visually-hidden' },
    t.table.versus(match.players[0].username, match.players[1].username),
  );
  return { element: h('div', { class: 'room live' }, heading, felt.element, aside), update };
}

/** @param {Match} match */
function playerControls(match) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) =>
    setAutoPlay(match, target.checked).catch((error) => {
      target.checked = !target.checked;
      toast(refusal(error));
    });
  return h(
    'div',
    { class: 'stack' },
    checkbox(t.table.autoPlay, { checked: match.you?.auto_play, onchange }, t.table.autoPlayHint),
    button([icon('flag'), t.table.resign.yes], async () => (await confirmed(t.table.resign)) && resign(match)),
  );
}
