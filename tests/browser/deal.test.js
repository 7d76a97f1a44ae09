import assert from 'node:assert/strict';
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';

import { useTable } from './support/browser.js';

const VECTORS = readFileSync(new URL('../vectors/deals.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** Returns an honest record of one hand with one card played, and the joining player's note of that match. */
function honest() {
  const { secret, commitment, entropy, first_dealer: dealer, deals } = VECTORS[1];
  const cards = [deals[0].dealer.split(' '), deals[0].leader.split(' ')];
  const fairness = { secret, commitment, entropy: [...entropy] };
  const events = [
    { type: 'dealt', hand_number: 1, dealer, deals: cards.map((held, seat) => ({ seat, cards: held })) },
    { type: 'played', hand_number: 1, seat: 1, card: cards[1][0] },
  ];
  const note = { seat: 1, commitment, entropy: entropy[1], early: true, seen: [`1:1:${cards[1][0]}`] };
  return { record: { match: { fairness, settings: { first_dealer: 'random' } }, events }, note };
}

describe('the deal check', () => {
  const { visit } = useTable();

  async function checker() {
    const page = await visit('/rules');
    return async (change) => {
      const evidence = honest();
      change(evidence);
      const { verdict, steps } = await page.evaluate(
        async ({ record, note }) => (await window.importFromTable('deal/check.js')).checkDeal(record, note),
        evidence,
      );
      return [verdict, ...steps.filter(([, passed]) => !passed).map(([step]) => step)].join(' ');
    };
  }

  it('hashes as Node does at every length across three blocks, with no crypto.subtle', async () => {
    const page = await visit('/rules');
    assert.equal(await page.evaluate(() => crypto.subtle), undefined);
    const inputs = Array.from({ length: 200 }, (_, length) => randomBytes(length));
    const digests = await page.evaluate(
      async (all) => {
        const { hmac, sha256 } = await window.importFromTable('deal/sha256.js');
        return all.map((bytes) => Uint8Array.from(bytes)).map((bytes) => [...sha256(bytes), ...hmac(bytes, bytes)]);
      },
      inputs.map((bytes) => [...bytes]),
    );
    const expected = inputs.map((bytes) => [
      ...createHash('sha256').update(bytes).digest(),
      ...createHmac('sha256', bytes).update(bytes).digest(),
    ]);
    assert.deepEqual(digests, expected);
  });

  it('deals the published vectors', async () => {
    const page = await visit('/rules');
    for (const vector of VECTORS) {
      const got = await page.evaluate(async ({ secret, entropy, deals }) => {
        const { commitmentOf, shuffler } = await window.importFromTable('deal/shuffle.js');
        const { drawnDealer, deal } = shuffler(secret, entropy);
        return { commitment: commitmentOf(secret), drawnDealer, deals: deals.map(({ hand }) => deal(hand)) };
      }, vector);
      assert.deepEqual([got.commitment, got.drawnDealer], [vector.commitment, vector.first_dealer]);
      assert.deepEqual(
        got.deals.map(({ leader, dealer }) => [leader.sort(), dealer.sort()]),
        vector.deals.map(({ leader, dealer }) => [leader.split(' ').sort(), dealer.split(' ').sort()]),
      );
    }
  });

  it('claims no more than the note proves', async () => {
    const check = await checker();
    assert.equal(await check(() => {}), 'unpicked');
    assert.equal(await check(({ note }) => Object.assign(note, { seat: 0, entropy: 'a' })), 'unpickedForCreator');
    assert.equal(await check(({ note }) => (note.early = false)), 'fixed');
    assert.equal(await check((evidence) => delete evidence.note), 'unnoted');
  });

  it('names what was tampered with', async () => {
    const check = await checker();
    assert.match(await check(({ record }) => (record.match.fairness.secret = VECTORS[0].secret)), /^failed secret/);
    assert.equal(await check(({ record }) => (record.events[0].deals[0].cards[0] = '7S')), 'failed deals');
    assert.equal(await check(({ record }) => record.events[0].deals[0].cards.pop()), 'failed deals');
    assert.equal(await check(({ record }) => (record.events[0].dealer = 1)), 'failed deals');
    assert.equal(await check(({ record }) => (record.events[1].card = '7S')), 'failed plays');
    assert.equal(await check(({ record }) => record.events.push(record.events[1])), 'failed plays');
    assert.equal(await check(({ note }) => (note.commitment = VECTORS[0].commitment)), 'failed noted');
    assert.equal(await check(({ note }) => (note.entropy = 'other')), 'failed entropy');
    assert.match(await check(({ note }) => (note.otherEntropy = 'other')), /^failed deals/);
    assert.match(await check(({ note }) => (note.firstDealer = 'opponent')), /^failed deals/);
    assert.equal(await check(({ note }) => note.seen.push('1:1:7S')), 'failed seen');
  });
});
