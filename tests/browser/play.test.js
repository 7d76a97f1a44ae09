import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { DESKTOP, useTable } from './support/browser.js';
import {
  assertAccessible,
  follow,
  hasTitle,
  legalCards,
  matchId,
  openTab,
  play,
  press,
  recordWrites,
  sees,
  storedSession,
  toastsShown,
} from './support/page.js';

describe('playing', () => {
  const { server, visit, allow } = useTable();
  const versionOf = async ({ id }) => (await server.view(undefined, id)).version;

  it('two browsers meet by an invite link and finish a match across a restart of the server', async () => {
    const host = await visit('/', { viewport: DESKTOP });
    await press(host, 'Invite link');
    await host.getByLabel('Length').selectOption('1 hand');
    await host.getByLabel('Ask me for every card').check();
    await press(host, 'Make the link');
    await press(host, 'Copy');
    await sees(host, 'Copied.');
    await assertAccessible(host);

    const friend = await visit(await host.locator('.copy-box code').innerText(), { locale: 'vi-VN' });
    await assertAccessible(friend);
    await friend.getByLabel('Tôi tự đánh mọi lá').check();
    await press(friend, 'Vào bàn');
    const both = (act) => Promise.all([host, friend].map(act));
    await both((page) => play(page, 3));

    allow(/net::ERR_|status of 503/);
    await server.stop();
    await Promise.all([sees(host, 'No connection'), sees(friend, 'Mất kết nối')]);
    await server.start();
    await both((page) => play(page));

    const session = await storedSession(host);
    const { players } = await server.view(session, matchId(host));
    const scores = players.map(({ score }) => String(score).replace('-', '−'));
    assert.equal(await host.locator('.final-score').innerText(), scores.join(' : '));
    assert.equal(await friend.locator('.final-score').innerText(), scores.reverse().join(' : '));
    assert.equal(await host.getByText('No connection').count(), 0);

    const review = await openTab(friend, `/match/${matchId(friend)}/review`);
    await press(review, 'Kiểm tra chia bài');
    await sees(review, 'Máy chủ không sắp bài: nó đã cam kết');

    await press(host, 'Rematch');
    await press(friend, 'Nhận đấu lại');
    await both((page) => page.locator('.near .slot').nth(9).waitFor());
    assert.equal(matchId(host), matchId(friend));
  });

  it('a guest plays a bot, sees every trick, reviews the match and checks the deal, which a forgery fails', async () => {
    const page = await visit('/', { reducedMotion: 'no-preference' });
    await page.route('/v1/matches', (route) =>
      route.continue({ postData: { ...route.request().postDataJSON(), hands: 1 } }),
    );
    await press(page, 'Play a bot');
    await legalCards(page).first().waitFor();
    await assertAccessible(page);

    await page.getByLabel('Play forced cards for me').check();
    const pausedTricks = await page.locator('.trick').evaluateHandle((trick) => {
      const tricks = new Set();
      const { setTimeout } = window;
      window.setTimeout = (work, delay) => {
        const cards = [...trick.querySelectorAll('.card')].map((card) => card.ariaLabel);
        if (cards.length === 2 && delay >= 1000 && delay < 1500) tricks.add(cards.join());
        return setTimeout(work, delay);
      };
      return tricks;
    });
    await play(page);
    assert.equal(await pausedTricks.evaluate((tricks) => tricks.size), 10, 'each trick stays for a second');
    await assertAccessible(page);

    const record = await server.call(undefined, 'GET', `/v1/matches/${matchId(page)}/record`);
    const { trick_winner } = record.events.find((event) => 'trick_winner' in event);

    await follow(page, 'Review');
    await page.locator('.costliest small').waitFor();
    await page.locator('.moves button').first().click();
    await press(page, 'Previous card');
    await sees(page, 'Tricks with open hands');
    assert.equal(await page.locator('.fan').getByRole('img').count(), 20);
    await press(page, 'Next card');
    await page.keyboard.press('ArrowRight');
    assert.equal(
      await page.locator('.caption').textContent(),
      ['You take the trick', 'bot-medium takes the trick'][trick_winner],
    );
    assert.equal(await page.locator('.fan').getByRole('img').count(), 18);

    await press(page, 'Check this deal');
    await sees(page, 'provided that your opponent was a bot');
    await assertAccessible(page);

    const [mine, theirs] = record.events.find(({ type }) => type === 'dealt').deals;
    [mine.cards[0], theirs.cards[0]] = [theirs.cards[0], mine.cards[0]];
    await page.route('**/record', (route) => route.fulfill({ json: record }));
    await page.reload();
    await press(page, 'Check this deal');
    await sees(page, 'Shuffling again here gives other hands.');
    assert.equal(await page.getByRole('dialog').getByRole('heading').innerText(), 'The deal could not be confirmed');
  });

  it('a double tap plays one card, and so does a move whose answer was lost', async () => {
    const players = await server.registerPair('tap');
    const match = await server.startMatch(...players);
    const page = await visit('/rules', { as: players[1] });
    // The stream would bring the card, and so make the repeat needless.
    await page.route('/v1/me/stream?*', () => {});
    await page.goto(`/match/${match.id}`);

    const sent = [];
    allow(/net::ERR_FAILED|status of 409/);
    await page.route('**/moves', async (route) => {
      if (sent.push(route.request().postDataJSON()) > 1) return route.continue();
      await server.call(players[1], 'POST', `/v1/matches/${match.id}/moves`, sent[0]);
      await route.abort();
    });
    const repeated = page.waitForResponse('**/moves');
    await legalCards(page).first().waitFor();
    await legalCards(page).evaluateAll(([first, second]) => [first, first, second].forEach((card) => card.click()));

    assert.equal((await repeated).status(), 409);
    await sees(page, 'Waiting for tap-0');
    assert.deepEqual(sent, Array(2).fill({ card: sent[0].card, expected_version: match.version }));
    assert.equal(await versionOf(match), match.version + 1);
    assert.deepEqual(await toastsShown(page), []);
  });

  it('lists waiting matches by urgency, counts them in the title, and leads to the next by keyboard', async () => {
    const [other, me] = await server.registerPair('slow');
    const page = await visit('/', { as: me });
    const ids = [];
    for (const turn_seconds of [0, 86_400, 3600]) {
      ids.unshift((await server.startMatch(other, me, { turn_seconds, first_dealer: 'creator' })).id);
    }
    await hasTitle(page, /^\(3\)/);
    await page.locator('.row').nth(2).waitFor();
    const links = await page.locator('.row a').evaluateAll((all) => all.map((link) => link.pathname));
    assert.deepEqual(
      links,
      ids.map((id) => `/match/${id}`),
    );

    await follow(page, 'Your turn 3');
    await legalCards(page).first().focus();
    await page.keyboard.press('ArrowRight');
    const chosen = await page.locator(':focus svg').getAttribute('aria-label');
    await page.keyboard.press('Enter');
    await page.getByRole('log').getByText(`You play the ${chosen}.`).waitFor();
    await follow(page, 'Next match');
    await hasTitle(page, /^\(2\)/);
    assert.equal(matchId(page), ids[1]);
  });

  it('refuses a card of the wrong suit in words, and sends nothing', async () => {
    const players = await server.registerPair('suit');
    let match = await server.startMatch(...players, { hands: 100 });
    const mustFollow = ({ you }) => you.legal_cards.length < you.cards.length;
    do {
      const { turn } = await server.move(match.id, players);
      match = await server.call(players[turn.seat], 'GET', `/v1/matches/${match.id}`);
    } while (!mustFollow(match));

    const page = await visit(`/match/${match.id}`, { as: players[match.turn.seat] });
    const writes = recordWrites(page);
    await page.locator('.illegal').first().press('Enter');
    await sees(page, 'so you must play one');
    assert.equal(await legalCards(page).count(), match.you.legal_cards.length);
    assert.deepEqual(writes, []);
  });

  it('counts down by the server’s clock on a device whose own is a day out', async () => {
    const players = await server.registerPair('skew');
    const page = await visit('/rules', { as: players[1] });
    await page.clock.setSystemTime(Date.now() + 86_400_000);
    const match = await server.startMatch(...players, { turn_seconds: 5 * 86_400, bank_seconds: 3500 });
    await page.goto(`/match/${match.id}`);
    assert.ok((await page.evaluate(() => Date.now())) > Date.now() + 80_000_000);
    assert.equal(await page.getByRole('timer').innerText(), '5 days');
  });

  it('catches up with a match that ended while the device was away', async () => {
    const players = await server.registerPair('away');
    const match = await server.startMatch(...players);
    const page = await visit('/rules', { as: players[1] });

    allow(/net::ERR_/);
    await page.route('/v1/me/stream?*', (route) => route.abort());
    await page.goto(`/match/${match.id}`);
    await Promise.all([sees(page, 'No connection'), sees(page, 'Your turn: lead any card')]);
    await server.call(players[0], 'POST', `/v1/matches/${match.id}/resign`);
    await page.unroute('/v1/me/stream?*');
    await sees(page, 'away-0 resigned.');
    await hasTitle(page, /^away-0 vs/);
    assert.equal(await page.locator('.result h2').innerText(), 'You won');
  });

  it('keeps more tabs live than the browser has connections, also once the last is closed', async () => {
    const [other, me] = await server.registerPair('tabs');
    const tabs = [await visit('/rules', { as: me })];
    while (tabs.length < 7) tabs.push(await openTab(tabs[0], '/rules'));
    await server.startMatch(other, me);
    await Promise.all(tabs.map((tab) => hasTitle(tab, /^\(1\)/)));

    // With the date frozen, no tab can take over merely because the stream has long been silent.
    await tabs[0].clock.setFixedTime(Date.now());
    await tabs.pop().close({ runBeforeUnload: true });
    await server.startMatch(other, me);
    await Promise.all(tabs.map((tab) => hasTitle(tab, /^\(2\)/)));
    assert.match(await tabs[0].title(), /^\(2\) How to play/);
  });

  it('pairs a quick match, shows it to a spectator without its cards, and asks before resigning', async () => {
    const players = await server.registerPair('quick');
    const match = await server.call(players[0], 'POST', '/v1/matches/quick', { hands: 8 });
    const page = await visit('/', { as: players[1] });
    await press(page, 'Quick match');
    await page.getByLabel('Length').selectOption('8 hands');
    await page.getByLabel('Ask me for every card').check();
    await press(page, 'Find an opponent');
    await page.locator('.table').waitFor();

    await server.call(players[0], 'POST', '/v1/matches', { opponent: 'bot-easy' });
    const spectator = await visit('/lobby');
    await sees(spectator, 'quick-0 vs quick-1');
    assert.equal(await spectator.getByText('bot-easy').count(), 0);
    await follow(spectator, 'quick-0 vs quick-1');
    await sees(spectator, 'You are watching');
    await server.move(match.id, players);
    await spectator.locator('.trick .card').waitFor();
    assert.equal(await spectator.locator('.fan .back').count(), 19);

    const writes = recordWrites(page);
    await press(page, 'Resign');
    await press(page.getByRole('dialog'), 'Cancel');
    await page.locator('main button[aria-busy]').waitFor({ state: 'detached' });
    assert.deepEqual(writes, []);
    await press(page.getByRole('main'), 'Resign');
    await press(page.getByRole('dialog'), 'Resign');
    await sees(spectator, 'quick-0 won');

    await follow(page, 'Review');
    await press(page, 'Check this deal');
    await sees(page, 'You were seated before you saw the commitment');
  });

  it('challenges by name, explains refusals, and joins from the lobby', async () => {
    const [friend, me] = await server.registerPair('dare');
    const page = await visit('/', { as: me });
    allow(/status of 4(22|04)/);
    await press(page, 'Challenge');
    await page.getByLabel('Opponent’s username').fill('<img src=x>');
    await press(page, 'Send the challenge');
    await sees(page, 'No other player has that name.');
    await page.getByLabel('Opponent’s username').fill('dare-0');
    await press(page, 'Send the challenge');
    await sees(page, 'Waiting for dare-0');

    const theirs = await visit('/', { as: friend });
    await follow(theirs.getByRole('main'), 'dare-1');
    await press(theirs, 'Decline');
    await sees(page, 'The challenge was declined');

    await page.goto('/join/0000000000');
    await sees(page, 'That invite is not known here.');

    const open = await server.call(friend, 'POST', '/v1/matches', { first_dealer: 'creator' });
    await follow(page.getByRole('navigation'), /^Play$/);
    await press(page, 'Lobby');
    await press(page, 'Join dare-0');
    await press(page, 'Take your seat');
    await sees(page, 'Your turn: lead any card');
    assert.equal(matchId(page), open.id);
  });
});
