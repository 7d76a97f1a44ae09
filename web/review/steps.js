/**
 * @import {Analysis, Dealt, PlayReview, MatchRecord, Played} from '../api/types.js'
 * @import {Scene} from '../table/scene.js'
 *
 * @typedef {object} Step A deal or a played card, with the table as it was afterwards.
 * @property {number} place Its index among the match's steps.
 * @property {Dealt | Played} event
 * @property {Scene} scene
 * @property {number[]} [par] The tricks that each seat takes in this hand with open cards and best play.
 * @property {PlayReview} [judgement] The analysis of the card.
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
    // A live table keeps the tenth trick beside the new deal, where it could be missed. A review has a step for it.
    if (event.type === 'dealt') scene = { ...scene, lastTrick: undefined };
    const hand = analysis?.hands.find(({ number }) => number === event.hand_number);
    const judgement = hand?.plays.find(({ version }) => version === event.version);
    return { place, event, scene, par: hand?.par, judgement };
  });
}
