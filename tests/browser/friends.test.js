import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { useTable } from './support/browser.js';
import { disappears, follow, matchId, openSection, press, sees, showsToast, submit } from './support/page.js';

describe('friends', () => {
  const { server, visit, allow } = useTable();

  it('meet by an unlisted invite, keep a record, and find each other again', async () => {
    const [me, other] = await server.registerPair('pal');
    const page = await visit('/', { as: me });
    await press(page, 'Invite link');
    await page.getByLabel(/Private\s*Nobody can watch, and it counts nowhere/).waitFor();
    await press(page, 'Make the link');
    const code = (await page.locator('.copy-box code').innerText()).split('/').at(-1);
    assert.deepEqual((await server.call(other, 'GET', '/v1/lobby')).items, []);
    await server.resign(other, await server.call(other, 'POST', `/v1/invites/${code}/join`));

    await page.goto('/rules');
    await follow(page, 'Players');
    await press(page, 'Add pal-1 as a friend');
    await disappears(page.getByText('Recent opponents'));
    await press(page, 'Challenge pal-1');
    await page.getByLabel('Private').check();
    await press(page, 'Send the challenge');
    await sees(page, 'Waiting for pal-1');
    assert.equal((await server.view(other, matchId(page))).settings.private, true);

    const theirs = await visit('/friends', { as: other });
    allow(/status of 404/);
    await submit(theirs, { player: 'pall-0' });
    await press(theirs.locator('.suggestions'), 'pal-0');
    await submit(theirs);
    await sees(theirs, 'Has added you too');
    await follow(theirs, 'pal-0');
    await sees(theirs, 'Against this player you have won 0, lost 1');
    await press(theirs, 'Remove friend');
    await sees(theirs, 'Add as a friend');
    assert.deepEqual((await server.call(other, 'GET', '/v1/me/friends')).items, []);
  });

  it('are the only ones who can challenge or write, if the player so chooses', async () => {
    const [me, stranger] = await server.registerPair('shy');
    const { id } = await server.startMatch(me, stranger);
    const page = await visit('/account', { as: me });
    const section = await openSection(page, 'Who can reach me');
    await section.getByLabel('Challenges and rematches from').selectOption('My friends');
    await section.getByLabel('Messages from').selectOption('My friends');
    await submit(section);
    await showsToast(page, 'Your choice is saved.');

    allow(/status of 403/);
    const theirs = await visit('/friends', { as: stranger });
    await press(theirs, 'Challenge shy-0');
    await press(theirs, 'Send the challenge');
    await sees(theirs, 'That player takes no challenges or rematches from you.');
    await theirs.goto(`/match/${id}?messages`);
    await submit(theirs, { text: 'Hello' });
    await sees(theirs, 'This player takes no messages from you.');

    await server.call(me, 'PUT', '/v1/me/friends/shy-1');
    await submit(theirs);
    await sees(theirs.locator('.log'), 'Hello');
  });
});
