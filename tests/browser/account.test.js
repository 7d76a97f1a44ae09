import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, it } from 'node:test';

import { useTable } from './support/browser.js';
import {
  assertAccessible,
  confirm,
  follow,
  matchId,
  navigate,
  openSection,
  openTab,
  press,
  readSecret,
  sees,
  showsToast,
  storedSession,
  submit,
} from './support/page.js';
import { PASSWORD } from './support/server.js';

describe('accounts', () => {
  const { server, visit, allow } = useTable();

  it('warns a guest before signing out, and keeps the account under a name', async () => {
    const guest = await server.guest();
    const page = await visit('/account', { as: guest });
    await press(page, 'Sign out');
    await sees(page, 'Sign out and lose this account?');
    await sees(page, 'Your matches in play are resigned');
    await press(page, 'Cancel');

    await follow(page, 'Keep this account');
    allow(/status of 422/);
    await sees(page, 'stay yours');
    await submit(page, { username: 'Nguyễn_Linh', password: 'short' });
    await sees(page, 'A password needs 8 to 256 characters.');
    await submit(page, { password: PASSWORD });
    await sees(page, 'Ten cards.');
    const { id, username } = await server.call(await storedSession(page), 'GET', '/v1/me');
    assert.deepEqual([id, username], [guest.account.id, 'Nguyễn_Linh']);
  });

  it('registers, recovers by a code, changes the password and signs in', async () => {
    const page = await visit('/register');
    await submit(page, { username: 'minh', password: PASSWORD });
    await follow(page.getByRole('navigation'), 'Account');
    await submit(await openSection(page, 'Recovery code'), { password: PASSWORD });
    const recovery_code = await readSecret(page);
    await press(page, 'Sign out');
    await follow(page, 'Sign in');
    await follow(page, 'Forgot your password?');
    await sees(page, 'deletes your personal tokens and webhooks');
    allow(/status of 401/);
    await submit(page, { recovery_code: 'WRONG', username: 'minh', password: 'the second one' });
    await sees(page, 'That username and recovery code do not match.');
    await submit(page, { password: PASSWORD });
    await page.locator('form > button:not([aria-busy])').waitFor();
    assert.equal(await storedSession(page), null);
    await submit(page, { recovery_code, password: 'the second one' });
    await sees(page, 'A recovery code works only once.');
    await press(page, 'Make a new recovery code');
    assert.notEqual(await readSecret(page), recovery_code);
    await sees(page, 'Your new recovery code is made.');
    assert.equal(await page.locator('main button').count(), 0);
    await follow(page, 'Continue');

    await follow(page.getByRole('navigation'), 'Account');
    await submit(await openSection(page, 'Recovery code'), { password: 'the second one' });
    await sees(page, 'Replace the code that you just made?');
    await press(page, 'Cancel');
    const section = await openSection(page, 'Password');
    allow(/status of 403/);
    await submit(section, { current_password: 'a wrong guess', password: 'the second one' });
    await sees(page, 'That is not your current password.');
    await submit(section, { current_password: 'the second one', password: 'the third one' });
    await showsToast(page, 'Your password is changed.');

    const other = await visit('/sign-in');
    await submit(other, { username: 'minh', password: PASSWORD });
    await sees(other, 'That username and password do not match.');
    await submit(other, { password: 'the third one' });
    await sees(other, 'Ten cards.');
    assert.equal((await storedSession(other)).account.username, 'minh');
  });

  it('manages tokens, webhooks and blocks, then exports and erases the account', async () => {
    const me = await server.register('keeper');
    await server.register('pest');
    const page = await visit('/account', { as: me });

    const tokens = await openSection(page, 'Personal tokens');
    await submit(tokens, { name: '<img src=x onerror=alert(1)>' });
    const access_token = await readSecret(page);
    assert.equal((await server.call({ access_token }, 'GET', '/v1/me')).username, 'keeper');
    assert.equal(await tokens.locator('.row strong').innerText(), '<img src=x onerror=alert(1)>');

    const webhooks = await openSection(page, 'Webhooks');
    allow(/status of 422/);
    await submit(webhooks, { url: 'not an address' });
    await sees(page, 'Give a public address');
    await webhooks.getByLabel('Address').fill('https://hooks.slack.com/services/x');
    assert.equal(await webhooks.getByLabel('Format').inputValue(), 'slack');
    await webhooks.getByLabel('Format').selectOption('standard');
    await submit(webhooks, { url: `${server.url}/hook` });
    assert.match(await readSecret(page), /^whsec_/);
    await press(webhooks, 'Test');
    await sees(page, 'The last delivery failed');

    const blocks = await openSection(page, 'Blocked players');
    await submit(blocks, { player: 'pest' });
    await blocks.getByRole('button', { name: 'Unblock' }).waitFor();

    await openSection(page, 'Your data');
    await assertAccessible(page);
    const open = await server.call(me, 'POST', '/v1/matches');
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Export')]);
    const copy = JSON.parse(await readFile(await file.path(), 'utf8'));
    assert.deepEqual([copy.tokens.length, copy.webhooks.length, copy.blocks.length], [1, 1, 1]);
    assert.equal(copy.matches[0].id, open.id);

    for (const [section, action] of [
      [tokens, 'Revoke'],
      [webhooks, 'Remove'],
      [blocks, 'Unblock'],
    ]) {
      await press(section, action);
      await section.getByText('None yet.').waitFor();
    }

    allow(/status of 401/);
    await confirm(page, 'Erase the account');
    await showsToast(page, 'Your account is erased.');
    await sees(page, 'Ten cards.');
    assert.equal(await storedSession(page), null);
    assert.equal((await server.register('keeper')).account.username, 'keeper');
  });

  it('names a device in a few words', async () => {
    const ios = 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko)';
    const names = {
      [`${ios} CriOS/126.0.6478.54 Mobile/15E148 Safari/604.1`]: 'Chrome · iPhone',
      [`${ios} FxiOS/127.0 Mobile/15E148 Safari/605.1.15`]: 'Firefox · iPhone',
      [`${ios} Version/17.5 Mobile/15E148 Safari/604.1`]: 'Safari · iPhone',
      'Mozilla/5.0 (X11; Linux x86_64) Ladybird/1.0 LibWeb/1.0': 'A browser · Linux',
      'CardsApp/2.1 CFNetwork/1496 Darwin/23.5.0': 'CardsApp',
      '': 'Unknown device',
    };
    const page = await visit('/rules');
    const name = async (agents) => agents.map((await window.importFromTable('account/device-name.js')).deviceName);
    assert.deepEqual(await page.evaluate(name, Object.keys(names)), Object.values(names));
  });

  it('stays signed in when two tabs renew at once or the server is in trouble, and signs out on a 401', async () => {
    const me = await server.register('twice');
    const first = await visit('/rules', { as: me });
    const tabs = [first, await openTab(first, '/rules')];
    const expire = () =>
      first.evaluate(() =>
        localStorage.setItem('session', JSON.stringify({ ...JSON.parse(localStorage.session), renewAt: 0 })),
      );

    for (let round = 0; round < 3; round++) {
      const { refresh_token } = await storedSession(first);
      const renewals = [];
      await first.context().route('/v1/auth/refresh', (route) => {
        // Neither renewal reaches the server until both tabs have sent theirs.
        if (renewals.push(route) === 2) renewals.forEach((held) => held.continue());
      });
      await expire();
      await Promise.all(tabs.map((tab) => follow(tab.getByRole('navigation'), 'Account')));
      await Promise.all(tabs.map((tab) => tab.locator('main:not([aria-busy])').getByText('My stats').waitFor()));
      await first.context().unroute('/v1/auth/refresh');
      assert.deepEqual(
        renewals.map((route) => route.request().postDataJSON()),
        [{ refresh_token }, { refresh_token }],
      );
      assert.notEqual((await storedSession(first)).refresh_token, refresh_token);
    }

    allow(/status of (503|401)/);
    const trouble = (route) => route.fulfill({ status: 503, json: { code: 'unavailable' } });
    await first.context().route('/v1/auth/refresh', trouble);
    await expire();
    await first.reload();
    await sees(first, 'The server is busy or restarting.');
    await first.context().unroute('/v1/auth/refresh');
    await sees(first, 'My stats');

    await server.call(me, 'POST', '/v1/auth/logout');
    await Promise.all(tabs.map((tab) => sees(tab, 'Forgot your password?')));
    assert.equal(await storedSession(first), null);
  });

  it('forgets a player’s cards however their login leaves, and checks the deal without them', async () => {
    const [me] = await server.registerPair('shared');
    const page = await visit('/', { as: me });
    allow(/status of 401/);
    await press(page, 'Play a bot');
    await page.locator('.table').waitFor();
    const id = matchId(page);
    const holdsCards = (wanted) =>
      page.waitForFunction(([key, is]) => JSON.parse(localStorage[key]).seen.length > 0 === is, [`note:${id}`, wanted]);
    const signIn = async (username) => {
      await navigate(page, '/sign-in');
      await submit(page, { username, password: PASSWORD });
      await sees(page, 'Ten cards.');
    };
    const signOut = async () => {
      await navigate(page, '/account');
      await press(page.locator('.profile'), 'Sign out');
    };
    const endOnServer = async () => server.call(await storedSession(page), 'POST', '/v1/auth/logout');

    for (const leave of [signOut, () => signIn('shared-1'), endOnServer]) {
      await navigate(page, `/match/${id}`);
      await holdsCards(true);
      await leave();
      await holdsCards(false);
      await signIn('shared-0');
    }

    await server.resign(await storedSession(page), { id });
    await navigate(page, `/match/${id}/review`);
    await press(page, 'Check this deal');
    await sees(page, 'The server did not pick these cards');
    await sees(page, 'This browser has no note of the cards in play');
    assert.doesNotMatch(await page.locator('.checks').innerText(), /in play/);
  });

  it('ends the login that a sign-in or a registration replaces', async () => {
    const [me] = await server.registerPair('replaced');
    const page = await visit('/rules', { as: me });
    allow(/status of 401/);
    for (const [path, username] of [
      ['/sign-in', 'replaced-0'],
      ['/sign-in', 'replaced-1'],
      ['/register', 'replaced-2'],
    ]) {
      const old = await storedSession(page);
      await navigate(page, path);
      await Promise.all([page.waitForResponse('/v1/auth/logout'), submit(page, { username, password: PASSWORD })]);
      await assert.rejects(server.call(old, 'GET', '/v1/me'));
      assert.equal((await server.call(await storedSession(page), 'GET', '/v1/me')).username, username);
    }
  });
});
