/**
 * @import {Analysis, Dealt, PlayReview, MatchRecord, Played} from '../api/types.js'
 * @import {Scene} from '../table/scene.js'
 *
 * @typedef {object} Step A deal or a card, with the table as it left it.
 * @property {number} place
 * @property {Dealt | Played} event
 * @property {Scene} scene
 * @property {number[]} [par] Of its hand.
 * @property {PlayReview} [judgement] Of its card.
 */
import { cardEvents } from '../api/events.js';
import { EMPTY_SCENE, afterEvent } from '../table/scene.js';

/**
 * @param {MatchRecord} record
 * @param {Analysis} [analysis]
 * @returns {Step[]}
 */
export function stepsOf({ events }, analysis) {
  let scene = EMPTY_SCENE;
  return cardEvents(events).map((event, place) => {
    scene = afterEvent(scene, event);
    const hand = analysis?.hands.find(({ number }) => number === event.hand_number);
    const judgement = hand?.plays.find(({ version }) => version === event.version);
    return { place, event, scene, par: hand?.par, judgement };
  });
}
