/**
 * Draws the green table top (the felt) for playing, watching and reviewing. The viewer sits on the near side.
 *
 * @import {Match, MatchPlayer} from '../api/types.js'
 * @import {Child} from '../lib/dom.js'
 * @import {Play, Scene} from './scene.js'
 */
import { fill, h } from '../lib/dom.js';
import { number } from '../text/format.js';
import { t } from '../text/language.js';
import { cardChip, cardFace } from '../ui/card.js';
import { countdown } from '../ui/countdown.js';
import { avatar } from '../ui/layout.js';
import { createFan } from './fan.js';

/** @type {(match: Match) => number} */
export const nearSeat = (match) => match.you?.seat ?? 0;

/** @type {(match: Match, seat: number) => 'near' | 'far'} */
export const sideOf = (match, seat) => (seat === nearSeat(match) ? 'near' : 'far');

/**
 * @param {Match} match
 * @param {(card: string) => void} [onPick] Called when the player on the near side taps a card.
 */
export function createFelt(match, onPick) {
  const near = nearSeat(match);

  const plates = match.players.map(createPlate);
  const fans = match.players.map(({ seat, username }) =>
    createFan(
      seat === match.you?.seat ? t.table.yourCards : t.table.cardsOf(username),
      seat === near ? onPick : undefined,
    ),
  );
  const trick = h('div', { class: 'trick', role: 'group', 'aria-label': t.table.trick });
  const lastTrick = h('div', { class: 'last-trick' });
  const progress = h('p', { class: 'progress' });
  const caption = h('p', { class: 'caption' });
  const overlay = h('div', { class: 'overlay' });
  const nextMatch = h('div', { class: 'next-match' });
  const element = h(
    'div',
    { class: 'felt table' },
    h('div', { class: 'side far' }, plates[1 - near].element, fans[1 - near].element),
    h('div', { class: 'middle' }, lastTrick, trick, progress, overlay),
    h('div', { class: 'prompt' }, caption, nextMatch),
    h('div', { class: 'side near' }, fans[near].element, plates[near].element),
  );

  /** @type {Map<string, HTMLElement>} */
  let trickCards = new Map();

  /** @param {Play} play */
  const lay = ({ seat, card }) =>
    trick.appendChild(h('div', { class: `played ${sideOf(match, seat)}` }, cardFace(card)));

  /**
   * @param {Scene} scene
   * @param {Child[]} marks
   */
  function drawTrick({ trick: plays, winner }, marks) {
    const kept = new Map(plays.map((play) => [play.card, trickCards.get(play.card) ?? lay(play)]));
    for (const [card, laid] of trickCards) if (!kept.has(card)) laid.remove();
    trickCards = kept;
    [...trickCards.values()].forEach((laid, index) => {
      laid.classList.toggle('winning', plays[index].seat === winner);
      fill(laid, laid.children[0], marks[index]);
    });
    trick.dataset.taker = winner === undefined ? '' : sideOf(match, winner);
  }

  /** @param {Scene['lastTrick']} last */
  function drawLastTrick(last) {
    if (!last) return fill(lastTrick);
    const chips = last.plays.map(({ seat, card }) =>
      h('span', { class: `${sideOf(match, seat)} ${seat === last.winner ? 'winning' : ''}` }, cardChip(card)),
    );
    const taker = h('span', { class: 'visually-hidden' }, t.table.takes(match.players[last.winner].username));
    fill(lastTrick, h('small', {}, t.table.lastTrick), chips, taker);
  }

  /**
   * @param {Scene} scene
   * @param {{caption?: string, legal?: string[], deadline?: string, marks?: Child[]}} details
   */
  function draw(scene, details) {
    plates.forEach((plate) => plate.draw(scene, details.deadline));
    fans.forEach((fan, seat) => fan.draw(scene.cards[seat], seat === near ? details.legal : undefined));
    drawTrick(scene, details.marks ?? []);
    drawLastTrick(scene.lastTrick);
    const { hands } = match.settings;
    fill(progress, scene.hand && [h('small', {}, t.table.hand), h('b', {}, scene.hand, hands && `/${hands}`)]);
    caption.textContent = details.caption ?? '';
    caption.classList.toggle('your-turn', Boolean(details.legal));
    element.classList.toggle('over', !scene.hand);
  }

  return { element, overlay, nextMatch, draw };
}

/** Draws a name plate, with the player's clock, tricks and score. @param {MatchPlayer} player */
function createPlate(player) {
  const status = h('div', { class: 'plate-status' });
  const tallies = h('dl', { class: 'tallies' });
  const name = h('a', { href: `/player/${player.id}` }, player.username);
  const element = h(
    'div',
    { class: 'plate' },
    avatar(player),
    h('div', { class: 'plate-name' }, name, status),
    tallies,
  );

  /** @type {(label: string, value: number) => HTMLElement} */
  const tally = (label, value) => h('div', {}, h('dt', {}, label), h('dd', {}, number(value)));

  /**
   * @param {Scene} scene
   * @param {string} [deadline]
   */
  function draw({ hand, turn, dealer, tricksWon, scores }, deadline) {
    const { seat, bot, guest, rating } = player;
    element.classList.toggle('on-turn', turn === seat);
    const timed = turn === seat && deadline;
    fill(
      status,
      timed ? h('span', { role: 'timer' }, countdown(timed)) : !bot && !guest && h('span', {}, rating),
      dealer === seat && h('span', {}, t.table.dealer),
    );
    fill(tallies, hand && tally(t.table.tricks, tricksWon[seat]), tally(t.table.score, scores[seat]));
  }

  return { element, draw };
}
