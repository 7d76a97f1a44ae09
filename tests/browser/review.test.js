import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { useTable } from './support/browser.js';
import { assertAccessible, press, sees } from './support/page.js';

const RANKS = { T: '10', J: 'jack', Q: 'queen', K: 'king', A: 'ace' };
const SUITS = { S: 'spades', H: 'hearts', D: 'diamonds', C: 'clubs' };
const nameOf = ([rank, suit]) => `${RANKS[rank] ?? rank} of ${SUITS[suit]}`;

const cardsIn = (page, selector) => page.locator(selector).evaluateAll((cards) => cards.map((card) => card.ariaLabel));

describe('the review', () => {
  const { server, visit } = useTable();
  let players;
  let match;
  let analysis;
  let plays;

  /** The deal is random, so the real analysis is given known figures. */
  before(async () => {
    players = await server.registerPair('pupil');
    match = await server.playMatch(...players, { hands: 1 });
    analysis = await server.call(undefined, 'GET', `/v1/matches/${match.id}/analysis`);
    plays = [0, 1].map((seat) => analysis.hands[0].plays.filter((play) => play.seat === seat));
    for (const play of plays.flat()) Object.assign(play, { tricks_lost: 0, expected_loss: 0.24 });
    const [mine, theirs] = plays;
    Object.assign(mine[0], { tricks_lost: 1, expected_loss: 0 });
    Object.assign(mine[1], { tricks_lost: 3, expected_loss: 0.1, best_cards: [mine[8].card] });
    Object.assign(mine[2], { tricks_lost: 0, expected_loss: 0.9, expected_best: mine[7].card });
    Object.assign(mine[3], {
      tricks_lost: 1,
      expected_loss: 0.5,
      expected_best: mine[9].card,
      best_cards: [mine[8].card],
    });
    Object.assign(theirs[4], { tricks_lost: 2, expected_loss: 0.25, expected_best: theirs[9].card });
  });

  async function openReview(as) {
    const page = await visit('/rules', { as });
    await page.route('**/analysis', (route) => route.fulfill({ json: analysis }));
    await page.goto(`/match/${match.id}/review`);
    await page.locator('.costliest .chip').first().waitFor();
    return page;
  }

  it('opens with the player’s own three costliest cards, names the better one, and tells a mistake from bad luck', async () => {
    const [mine] = plays;
    const page = await openReview(players[0]);
    assert.deepEqual(
      await cardsIn(page, '.costliest .chip'),
      [3, 2, 1].map((index) => nameOf(mine[index].card)),
    );
    await sees(page, `You play the ${nameOf(mine[3].card)}.`);
    await assertAccessible(page);

    const expected = [
      [/^A mistake\. .* by 0\.5 tricks on average\. Here it cost a trick\.$/, mine[9]],
      [/^A mistake that went unpunished\. .* by 0\.9 tricks on average\. Here it happened to cost nothing\.$/, mine[7]],
      [/^Bad luck\. .* 3 tricks more/, mine[8]],
    ];
    for (const [index, [comment, better]] of expected.entries()) {
      await page.locator('.costliest button').nth(index).click();
      assert.match(await page.locator('.comment p').textContent(), comment);
      assert.deepEqual(await cardsIn(page, '.comment .chip'), [nameOf(better.card)]);
      assert.deepEqual(await cardsIn(page, '.highlighted .card'), [nameOf(better.card)]);
    }
    assert.equal(await page.locator('.moves .mark').count(), 5);

    await press(page, 'Tiếng Việt');
    await sees(page, 'Không may');
  });

  it('shows no last trick until a hand has one of its own', async () => {
    const { id } = await server.playMatch(...players, { hands: 2 });
    const page = await visit('/rules');
    // Without an analysis, the review stays at the first deal.
    await page.route('**/analysis', () => {});
    await page.goto(`/match/${id}/review`);
    await page.locator('.stepper').waitFor();
    const shown = [];
    while (shown.length < 24) {
      await page.keyboard.press('ArrowRight');
      shown.push(await page.locator('.last-trick .chip').count());
    }
    // These are the twentieth card, the second deal and its first three cards.
    assert.deepEqual(shown.slice(19), [2, 0, 0, 0, 2]);
  });

  it('gives the opponent theirs, and a spectator those of both', async () => {
    const [mine, theirs] = plays;
    assert.deepEqual(await cardsIn(await openReview(players[1]), '.costliest .chip'), [nameOf(theirs[4].card)]);
    const ofBoth = [theirs[4], mine[3], mine[2]].map(({ card }) => nameOf(card));
    assert.deepEqual(await cardsIn(await openReview(), '.costliest .chip'), ofBoth);
  });
});
