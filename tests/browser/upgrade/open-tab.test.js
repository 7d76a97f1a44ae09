// `tests/long/last-release` runs this. It drives the released table with the released tests' own helpers.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';

const RELEASED = new URL('../../../target/released/', import.meta.url);
const { follow, play, press, sees, useTable } = await import(new URL('tests/browser/support/browser.js', RELEASED));

const thisBuild = process.env.PREFERENCE_BIN;
process.env.PREFERENCE_BIN = fileURLToPath(new URL('target/debug/preference', RELEASED));

describe('tabs of the released table, left open while the server and its private Postgres are upgraded', () => {
  const { server, visit, allow } = useTable();

  it('finish their match and start a rematch, and reach every other screen', async () => {
    const players = await Promise.all(['linh', 'minh'].map((name) => server.register(name)));
    const { id } = await server.startMatch(players[0], players[1], { hands: 1 });
    const tables = await Promise.all(players.map((as) => visit(`/match/${id}`, { as })));
    const screens = { Lobby: 'Lobby', Leaders: 'Leaderboard', Rules: 'How to play', Account: 'linh' };
    const homes = await Promise.all(Object.keys(screens).map(() => visit('/', { as: players[0] })));
    await Promise.all(tables.map((page) => play(page, 3)));
    await Promise.all(tables.map((page) => page.evaluate(() => (window.isSameTab = true))));

    allow(/net::ERR_|status of 503/);
    await server.stop();
    process.env.PREFERENCE_BIN = thisBuild;
    await server.start();
    await server.call(undefined, 'GET', '/v1/server');

    await Promise.all(tables.map((page) => play(page)));
    await press(tables[0], 'Rematch');
    await press(tables[1], 'Accept the rematch');
    // `play` would stop at the last match's result.
    for (const page of tables) await page.locator('.result').waitFor({ state: 'detached' });
    await Promise.all(tables.map((page) => play(page, 2)));
    for (const page of tables) assert.ok(await page.evaluate(() => window.isSameTab));

    // A screen that an old tab has yet to load comes from this release, and the tab then reloads itself.
    allow(/status of 404/);
    for (const [index, [link, heading]] of Object.entries(screens).entries()) {
      await follow(homes[index].getByRole('banner'), link);
      await sees(homes[index].locator('main:not([aria-busy])'), heading);
    }
    await press(tables[0], 'Tiếng Việt');
    await tables[0].locator('html[lang=vi] .near .slot').first().waitFor();
  });
});
