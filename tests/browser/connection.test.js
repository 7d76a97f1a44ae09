import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { useTable } from './support/browser.js';
import {
  disappears,
  follow,
  legalCards,
  navigate,
  openSection,
  press,
  sees,
  showsToast,
  storedSession,
  submit,
  toastsShown,
} from './support/page.js';
import { PASSWORD } from './support/server.js';

const OFFLINE = 'The server cannot be reached.';

/** Counts the pixels of a card's face that are as dark as its ink. A blank card has none, though it keeps its label. */
async function inkOn(card) {
  const picture = await card.screenshot();
  return card.evaluate(
    async (_, bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
      canvas.drawImage(image, 0, 0);
      // The card is tilted, so the picture's edges show the felt.
      const { data } = canvas.getImageData(image.width / 4, image.height / 4, image.width / 2, image.height / 2);
      return data.filter((green, index) => index % 4 === 1 && green < 90).length;
    },
    [...picture],
  );
}

describe('a bad connection', () => {
  const { server, visit, allow, startProxy } = useTable();

  async function visitByProxy(path, options) {
    const proxy = await startProxy();
    allow(/net::ERR_|status of 40[1349]/);
    return { proxy, page: await visit(path, { ...options, via: proxy }) };
  }

  it('paints a card that is tapped offline, and plays it once when the connection is back', async () => {
    const [other, me] = await server.registerPair('cut');
    const match = await server.startMatch(other, me);
    const { proxy, page } = await visitByProxy(`/match/${match.id}`, { as: me });
    const theirs = await visit(`/match/${match.id}`, { as: other });
    await legalCards(page).first().waitFor();

    proxy.cut();
    await legalCards(page).first().click();
    await sees(page, 'No connection');
    assert.ok((await inkOn(page.locator('.trick .card'))) > 20);

    proxy.restore();
    await sees(page, 'Waiting for cut-0');
    await sees(theirs, 'Your turn:');
    await disappears(page.getByText('No connection'));
    assert.equal((await server.view(me, match.id)).version, match.version + 1);
    assert.deepEqual(await toastsShown(page), []);
  });

  it('keeps the clock in view and warns, while a card is stuck on a stalled connection', async () => {
    const [other, me] = await server.registerPair('stall');
    const match = await server.startMatch(other, me);
    const { proxy, page } = await visitByProxy(`/match/${match.id}`, { as: me });
    const theirs = await visit(`/match/${match.id}`, { as: other });
    await legalCards(page).first().waitFor();

    proxy.stall();
    await legalCards(page).first().click();
    await sees(page, 'Card not confirmed.');
    assert.equal(await page.locator('.trick .unconfirmed').count(), 1);
    assert.equal(await page.locator('.near').getByRole('timer').count(), 1);
    await sees(page, 'No connection');
    await sees(theirs, 'Waiting for stall-1');

    proxy.restore();
    await sees(page, 'Waiting for stall-0');
    await sees(theirs, 'Your turn:');
    assert.equal(await page.locator('.unconfirmed').count(), 0);
  });

  it('warns a waiting player on a fast clock of a stall, and finds their turn without the stream', async () => {
    const [me, other] = await server.registerPair('wait');
    const match = await server.startMatch(me, other, { first_dealer: 'creator', turn_seconds: 3000 });
    const { proxy, page } = await visitByProxy('/rules', { as: me });
    // The stream never answers, and with the date frozen the page never gives up on it.
    await page.route('/v1/me/stream?*', () => {});
    await page.clock.setFixedTime(Date.now());
    await page.goto(`/match/${match.id}`);
    await sees(page, 'Waiting for wait-1');

    proxy.stall();
    await sees(page, 'No connection');
    await server.move(match.id, [me, other]);
    proxy.restore();
    await sees(page, 'Your turn:');
  });

  it('takes a repeat after a lost answer for the success that it was', async () => {
    const guest = await server.guest();
    const { proxy, page } = await visitByProxy('/register', { as: guest });
    const submitTwice = async (path, scope, values) => {
      proxy.loseAnswers(path);
      await submit(scope, values);
      await sees(page, OFFLINE);
      proxy.restore();
      await submit(scope);
    };

    await submitTwice('/v1/me/upgrade', page, { username: 'kept', password: PASSWORD });
    await sees(page, 'Ten cards.');
    const { account } = await storedSession(page);
    assert.deepEqual([account.id, account.guest], [guest.account.id, false]);

    await follow(page.getByRole('navigation'), 'Account');
    const change = { current_password: PASSWORD, password: 'the second one' };
    await submitTwice('/v1/me/password', await openSection(page, 'Password'), change);
    await showsToast(page, 'Your password is changed.');

    const proof = { password: change.password };
    const { recovery_code } = await server.call(await storedSession(page), 'POST', '/v1/me/recovery-code', proof);
    await press(page.locator('.profile'), 'Sign out');
    await page.goto('/recover');
    await submitTwice('/v1/auth/recover', page, { username: 'kept', recovery_code, password: 'the third one' });
    await sees(page, 'You are back in');
    await sees(page, 'The answer to your first try was lost');

    await page.goto('/register');
    await submitTwice('/v1/auth/register', page, { username: 'fresh', password: PASSWORD });
    await sees(page, 'Ten cards.');
    assert.equal((await storedSession(page)).account.username, 'fresh');
  });

  it('says that an account is erased, although the answer was lost', async () => {
    const { proxy, page } = await visitByProxy('/delete-account', { as: await server.register('vanished') });
    await press(page, 'Delete this account');
    proxy.loseAnswers('/v1/me');
    await press(page.getByRole('dialog'), 'Erase the account');
    await showsToast(page, 'Your account is erased.');
    proxy.restore();
    await sees(page, 'Ten cards.');
    assert.deepEqual([...new Set(await toastsShown(page))], ['Your account is erased.']);
  });

  it('finds a slow match’s card and a message behind a proxy that holds the stream back', async () => {
    const players = await server.registerPair('held');
    const { id } = await server.startMatch(...players);
    const proxy = await startProxy();
    proxy.bufferStreams();
    const page = await visit(`/match/${id}`, { as: players[0], via: proxy });
    await sees(page, 'Waiting for held-1');
    await server.move(id, players);
    await server.call(players[1], 'POST', `/v1/matches/${id}/messages`, { text: 'Your go' });
    await sees(page, 'Your turn:');
    await showsToast(page, 'Your go');
  });

  it('signs out offline, and ends the login when the connection is back', async () => {
    const me = await server.register('leaver');
    const elsewhere = await server.call(undefined, 'POST', '/v1/auth/login', {
      username: 'leaver',
      password: PASSWORD,
    });
    const logins = async () => (await server.call(elsewhere, 'GET', '/v1/me/logins')).items.length;
    const { proxy, page } = await visitByProxy('/', { as: me });
    await follow(page.getByRole('navigation'), 'Account');
    await sees(page, 'My stats');

    proxy.cut();
    await press(page.locator('.profile'), 'Sign out');
    await showsToast(page, 'You are signed out in this browser.');
    await sees(page, 'Ten cards.');
    assert.equal(await storedSession(page), null);
    assert.equal(await logins(), 2);

    const answered = page.waitForResponse('/v1/auth/logout');
    proxy.restore();
    await answered;
    assert.equal(await logins(), 1);
  });

  it('keeps one poller for a list whose first loads failed', async () => {
    const page = await visit('/rules', { as: await server.register('patient') });
    allow(/status of 503/);
    let failures = 0;
    await page.route('/v1/me/summary', (route) =>
      failures++ < 3
        ? route.fulfill({ status: 503, json: { code: 'unavailable' } })
        : route.fulfill({ json: { open_reports: 1 } }),
    );
    await navigate(page, '/');
    await page.locator('.own-notice').waitFor();

    const fetches = await page.evaluate(async () => {
      const { dataChanged } = await window.importFromTable('api/client.js');
      const { fetch } = window;
      const paths = [];
      window.fetch = (path, options) => (paths.push(path), fetch(path, options));
      dataChanged.emit();
      await new Promise((resolve) => setTimeout(resolve, 200));
      return paths.filter((path) => path === '/v1/me/summary').length;
    });
    assert.equal(fetches, 1);
  });
});
