import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { useTable } from './support/browser.js';
import {
  disappears,
  follow,
  holdTimers,
  matchId,
  navigate,
  openSection,
  openTab,
  press,
  recordWrites,
  sees,
  submit,
} from './support/page.js';
import { PASSWORD } from './support/server.js';

describe('a screen shows what the server last said', () => {
  const { server, visit, allow } = useTable(['sandbox']);
  const challenge = (from, to) => server.call(from, 'POST', '/v1/matches', { opponent: to.account.id });
  const cancel = (who, { id }) => server.call(who, 'POST', `/v1/matches/${id}/cancel`);

  it('takes a challenge away from both players when it is declined, withdrawn or blocked', async () => {
    const [sender, receiver] = await server.registerPair('gone');
    const first = await challenge(sender, receiver);
    const senders = await visit(`/match/${first.id}`, { as: sender });
    const receivers = await visit(`/match/${first.id}`, { as: receiver });
    await press(receivers, 'Decline');
    await sees(receivers, 'The challenge was declined');
    await sees(senders, 'The challenge was declined');

    await follow(receivers, 'Back to the start');
    const withdraw = (match) => cancel(sender, match);
    const block = () => server.call(receiver, 'PUT', `/v1/me/blocks/${sender.account.id}`);
    for (const end of [withdraw, block]) {
      const match = await challenge(sender, receiver);
      await sees(receivers, 'Challenges to you');
      await end(match);
      await disappears(receivers.getByText('Challenges to you'));
      assert.equal(await receivers.locator('.alerts a').count(), 0);
    }
  });

  it('takes away a challenge and an invite that expire while they are on screen', async () => {
    const [sender, receiver] = await server.registerPair('expiry');
    const visitors = [sender, receiver, receiver, undefined];
    const [senders, receivers, list, friends] = await Promise.all(visitors.map((as) => visit('/lobby', { as })));
    for (const page of [senders, receivers, list, friends]) await sees(page, 'Watch a match');
    const offer = (terms) => server.call(sender, 'POST', '/v1/matches', { ...terms, expires_in: 600 });
    const { id } = await offer({ opponent: receiver.account.id });
    const { invite_code } = await offer({ private: true });
    const show = async (page, path, text) => {
      await navigate(page, path);
      await sees(page, text);
    };
    await Promise.all([
      show(senders, `/match/${id}`, 'Waiting for expiry-1'),
      show(receivers, `/match/${id}`, 'expiry-0 challenges you'),
      show(list, '/', 'Challenges to you'),
      show(friends, `/join/${invite_code}`, 'Take your seat'),
    ]);

    allow(/status of 409/);
    await server.advance(600);
    await sees(senders, 'The challenge was not answered in time');
    await sees(receivers, 'The challenge was not answered in time');
    await disappears(list.getByText('Challenges to you'));
    await sees(friends, 'This seat is no longer open');
    for (const page of [senders, receivers, friends]) assert.equal(await page.locator('main button').count(), 0);
  });

  it('tells a challenger of a decline on their next visit, once', async () => {
    const [sender, receiver] = await server.registerPair('later');
    await cancel(receiver, await challenge(sender, receiver));
    await cancel(sender, await challenge(sender, receiver));

    const page = await visit('/rules', { as: sender });
    await page.getByRole('link', { name: 'Not accepted 1' }).waitFor();
    await follow(page.getByRole('navigation'), /^Play$/);
    assert.match(await page.locator('.row').innerText(), /later-1\s+Declined/);
    await press(page, 'Got it');
    await disappears(page.locator('.alerts a'));

    await cancel(receiver, await challenge(sender, receiver));
    await page.reload();
    await follow(page, 'Not accepted 1');
    await sees(page, 'The challenge was declined');
    await follow(page, 'Back to the start');
    await sees(page, 'Ten cards.');
    assert.equal(await page.getByText('Not accepted').count(), 0);
  });

  it('stops offering an invite’s seat once it is taken, and leads its maker to the table', async () => {
    const [maker, friend] = await server.registerPair('seat');
    const { id, invite_code } = await server.call(maker, 'POST', '/v1/matches', { private: true });
    const late = await visit(`/join/${invite_code}`);
    await sees(late, 'Take your seat');
    allow(/status of 409/);
    await server.call(friend, 'POST', `/v1/invites/${invite_code}/join`);
    await sees(late, 'This seat is no longer open');

    for (const as of [friend, maker]) {
      const page = await visit(`/join/${invite_code}`, { as });
      await page.locator('.table').waitFor();
      assert.equal(matchId(page), id);
    }
  });

  it('follows a rematch as it is offered, withdrawn, declined, accepted and finished', async () => {
    const [other, me] = await server.registerPair('again');
    const first = await server.startMatch(other, me);
    await server.resign(other, first);
    const mine = await visit(`/match/${first.id}`, { as: me });
    const theirs = await visit(`/match/${first.id}`, { as: other });

    await press(theirs, 'Rematch');
    await sees(mine, 'again-0 wants a rematch.');
    await press(theirs, 'Withdraw');
    await sees(mine, 'The offer of a rematch was withdrawn.');

    await theirs.goBack();
    await press(theirs, 'Rematch');
    await press(mine, 'Decline');
    await sees(theirs, 'The challenge was declined');
    await sees(mine, 'The rematch was declined.');

    const second = await server.call(other, 'POST', `/v1/matches/${first.id}/rematch`);
    await press(mine, 'Accept the rematch');
    await mine.waitForURL(`/match/${second.id}`);
    await server.resign(other, second);

    await mine.goto(`/match/${first.id}`);
    await press(mine, 'Rematch');
    await sees(mine, 'Withdraw');
    assert.equal((await server.view(me, matchId(mine))).rematch_of, second.id);
  });

  it('keeps refreshing the lobby after “Show more”', async () => {
    const host = await server.register('host');
    const page = await visit('/lobby');
    const tables = [];
    await page.route('**/v1/lobby*', (route) => {
      const url = new URL(route.request().url());
      url.searchParams.set('limit', '2');
      return route.continue({ url: url.href });
    });
    while (tables.length < 3) tables.push(await server.call(host, 'POST', '/v1/matches'));
    await page.locator(`#join-${tables[2].id}`).waitFor();
    await page.locator('.panel').first().getByRole('button', { name: 'Show more' }).click();
    await page.locator(`#join-${tables[0].id}`).waitFor();
    await cancel(host, tables[2]);
    await disappears(page.locator(`#join-${tables[2].id}`));
    assert.equal(await page.getByRole('button', { name: 'Join host' }).count(), 2);
  });

  it('shows a setting from another tab, closes Resign when the match ends, and updates both ratings', async () => {
    const [other, me] = await server.registerPair('plate');
    const match = await server.startMatch(other, me, { rated: true });
    const page = await visit(`/match/${match.id}`, { as: me });
    await page.getByLabel('Play forced cards for me').waitFor();
    const second = await openTab(page, `/match/${match.id}`);
    await second.getByLabel('Play forced cards for me').check();
    await page.getByRole('checkbox', { name: 'Play forced cards', checked: true }).waitFor();

    await press(page, 'Resign');
    await sees(page, 'Resign this match?');
    const { players } = await server.resign(other, match);
    await disappears(page.getByRole('dialog'));
    await sees(page, 'You won');
    const plates = await page.locator('.plate-status').allInnerTexts();
    assert.deepEqual(
      plates,
      players.map(({ rating_after }) => String(rating_after)),
    );
  });

  it('shows a change made in another tab without waiting for a poll', async () => {
    const page = await visit('/rules', { as: await server.register('before') });
    const second = await openTab(page, '/account');
    const name = await openSection(second, 'Name');
    await holdTimers(page);
    await page.getByRole('link', { name: 'Account' }).press('Enter');
    await page.getByRole('heading', { name: 'before' }).waitFor();
    await submit(name, { username: 'after' });
    await page.getByRole('heading', { name: 'after' }).waitFor();
  });

  it('never acts for an account that has signed in from another tab meanwhile', async () => {
    const [first, second] = await server.registerPair('erase');
    const as = await server.call(undefined, 'POST', '/v1/auth/login', { username: 'erase-0', password: PASSWORD });
    const page = await visit('/account', { as });
    allow(/status of 401/);
    const ask = async (name) => {
      await openSection(page, 'Your data');
      await press(page, 'Erase the account');
      await sees(page, `Erase ${name}?`);
    };
    const writes = recordWrites(page);
    await ask('erase-0');
    await submit(await openTab(page, '/sign-in'), { username: 'erase-1', password: PASSWORD });
    await disappears(page.getByRole('dialog'));
    await page.getByRole('heading', { name: 'erase-1' }).waitFor();

    // The account changes in the very moment of the tap, before the dialog has reported its answer.
    await ask('erase-1');
    await page
      .getByRole('dialog')
      .getByRole('button', { name: 'Erase the account' })
      .evaluate((yes, session) => {
        yes.click();
        localStorage.setItem('session', JSON.stringify(session));
        dispatchEvent(new StorageEvent('storage'));
      }, first);
    await page.getByRole('heading', { name: 'erase-0', exact: true }).waitFor();

    // A tab hears nothing of its own change to the storage, which here stands for news that has not arrived yet.
    const name = await openSection(page, 'Name');
    await name.getByRole('button').evaluate((rename, session) => {
      localStorage.setItem('session', JSON.stringify(session));
      rename.click();
    }, second);
    await page.getByRole('heading', { name: 'erase-1', exact: true }).waitFor();
    assert.deepEqual(writes, []);
    assert.equal((await server.call(second, 'GET', '/v1/me')).username, 'erase-1');
  });

  it('never offers a player’s cards to a tab in which another account has just signed in', async () => {
    const [first, second] = await server.registerPair('tabs');
    const { id } = await challenge(first, second);
    const page = await visit('/rules', { as: first });
    await Promise.all([page.waitForResponse(/\/v1\/me\/stream/), page.reload()]);
    // The other account's login is in the storage for just the moment in which a piece of the stream is passed on.
    await page.evaluate((other) => {
      const own = localStorage.getItem('session');
      BroadcastChannel.prototype.postMessage = ({ accountId, message }) => {
        if (message.type === 'match') window.offeredTo ??= accountId;
        if (!['current', 'alive'].includes(message.type)) return;
        localStorage.setItem('session', JSON.stringify(other));
        queueMicrotask(() => localStorage.setItem('session', own));
      };
    }, second);
    await server.call(second, 'POST', `/v1/matches/${id}/join`);
    const offeredTo = await page.waitForFunction(() => window.offeredTo);
    assert.equal(await offeredTo.jsonValue(), first.account.id);
  });
});
