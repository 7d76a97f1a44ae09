/**
 * @import {MatchRecord} from '../api/types.js'
 * @import {Note} from './notes.js'
 * @typedef {'secret' | 'deals' | 'plays' | 'noted' | 'entropy' | 'seen'} Step
 * @typedef {'failed' | 'unnoted' | 'fixed' | 'redrawn' | 'unpickedForCreator' | 'unpicked'} Verdict
 */
import { cardEvents } from '../api/events.js';
import { holding } from './notes.js';
import { commitmentOf, shuffler } from './shuffle.js';

/** @type {Record<string, number>} The seat that deals first, by the `first_dealer` setting. */
const CHOSEN_DEALER = { creator: 0, opponent: 1 };

/**
 * Recomputes a finished match's deals, and compares them with its record and with what this browser noted.
 *
 * @param {MatchRecord} record
 * @param {Note} [note]
 * @returns {{verdict: Verdict, steps: [Step, boolean][]}}
 */
export function checkDeal({ match, events }, note) {
  const { secret = '', commitment, entropy } = match.fairness;
  const inputs = entropy.slice(0, 2);
  if (note?.otherEntropy !== undefined) inputs[1 - note.seat] = note.otherEntropy;
  const { drawnDealer, deal } = shuffler(secret, inputs);
  const firstDealer = CHOSEN_DEALER[note?.firstDealer ?? match.settings.first_dealer] ?? drawnDealer;
  const dealt = cardEvents(events).filter((event) => event.type === 'dealt');
  const played = cardEvents(events).filter((event) => event.type === 'played');

  /** @type {(hand: number) => number} */
  const dealerOf = (hand) => (firstDealer + hand - 1) % 2;
  const expected = new Set(
    dealt.flatMap((_, index) => {
      const hand = index + 1;
      const cards = deal(hand);
      return [
        ...cards.dealer.map((card) => holding(hand, dealerOf(hand), card)),
        ...cards.leader.map((card) => holding(hand, 1 - dealerOf(hand), card)),
      ];
    }),
  );
  /** @param {string[]} holdings */
  const allExpected = (holdings) =>
    new Set(holdings).size === holdings.length && holdings.every((one) => expected.has(one));

  const recorded = dealt.flatMap(({ hand_number, deals }) =>
    deals.flatMap(({ seat, cards }) => cards.map((card) => holding(hand_number, seat, card))),
  );
  const dealersRight = dealt.length > 0 && dealt.every((event) => event.dealer === dealerOf(event.hand_number));

  /** @type {[Step, boolean][]} */
  const steps = [
    ['secret', commitmentOf(secret) === commitment],
    ['deals', dealersRight && recorded.length === expected.size && allExpected(recorded)],
    ['plays', allExpected(played.map(({ hand_number, seat, card }) => holding(hand_number, seat, card)))],
  ];
  if (note) steps.push(['noted', note.commitment === commitment], ['entropy', note.entropy === entropy[note.seat]]);
  if (note?.seen.length) steps.push(['seen', allExpected(note.seen)]);
  return { verdict: steps.every(([, passed]) => passed) ? verdictFor(note) : 'failed', steps };
}

/**
 * @param {Note} [note]
 * @returns {Verdict}
 */
function verdictFor(note) {
  if (!note) return 'unnoted';
  if (!note.early) return note.redrawn ? 'redrawn' : 'fixed';
  return note.seat === 0 ? 'unpickedForCreator' : 'unpicked';
}
