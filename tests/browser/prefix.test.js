import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { useTable } from './support/browser.js';
import { confirm, follow, play, press, sees, storedSession } from './support/page.js';

describe('under a path prefix', () => {
  const { visit, allow, startProxy } = useTable(['--public-url', 'http://localhost/cards']);

  /** The proxy refuses every request outside the prefix, which fails the test too. */
  async function assertLinksKeepPrefix(page) {
    const paths = await page.locator('a').evaluateAll((links) => links.map(({ pathname }) => pathname));
    assert.ok(paths.length > 5);
    assert.deepEqual(
      paths.filter((path) => !path.startsWith('/cards/')),
      [],
    );
  }

  it('two browsers meet by an invite, play and find their way, and never leave the prefix', async () => {
    const via = await startProxy('/cards');
    const host = await visit('/cards/', { via });
    await press(host, 'Invite link');
    await host.getByLabel('Ask me for every card').check();
    await press(host, 'Make the link');
    const invite = await host.locator('.copy-box code').innerText();
    assert.match(invite, /^http:\/\/table\.test:\d+\/cards\/join\/\w+$/);

    const friend = await visit(invite, { via });
    await follow(friend, 'Sign in first');
    assert.match(friend.url(), /\/cards\/sign-in\?next=%2Fjoin%2F\w+$/);
    await friend.goBack();
    await friend.getByLabel('Ask me for every card').check();
    await press(friend, 'Take your seat');
    await Promise.all([host, friend].map((page) => play(page, 1)));
    await assertLinksKeepPrefix(host);
    assert.equal(await storedSession(host), null, 'a server at the root of this host would read that login');

    await host.reload();
    await confirm(host, 'Resign');
    await follow(friend, 'Review');
    await friend.locator('.costliest small').waitFor();
    await assertLinksKeepPrefix(friend);

    allow(/status of 404.*\/cards\/nope/);
    await host.goto('/cards/nope');
    await follow(host, 'Back to the start');
    await sees(host, 'Recently finished');
    await assertLinksKeepPrefix(host);
    assert.equal(await host.locator('#nav-cards').getAttribute('aria-current'), 'page');
  });
});
