/** The shuffle of the scheme `hmac-sha256-v1`, which `docs/reference/fairness.md` specifies. */
import { fromHex, toHex } from '../lib/bytes.js';
import { hmac, sha256 } from './sha256.js';

const DECK = [...'SHDC'].flatMap((suit) => [...'789TJQKA'].map((rank) => rank + suit));

/** @param {string} secret */
export function commitmentOf(secret) {
  return toHex(sha256(fromHex(secret)));
}

/**
 * @param {string} secret
 * @param {string[]} entropy
 */
export function shuffler(secret, entropy) {
  /** @param {string} text */
  const mac = (text) => hmac(fromHex(secret), new TextEncoder().encode([...entropy, text].join('\n')));
  return {
    drawnDealer: mac('dealer')[0] & 1,

    /** @param {number} hand */
    deal(hand) {
      const keyed = DECK.map((card) => ({ card, key: toHex(mac(`${hand}\n${card}`)) }));
      const cards = keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ card }) => card);
      return { leader: cards.slice(0, 10), dealer: cards.slice(10, 20) };
    },
  };
}
