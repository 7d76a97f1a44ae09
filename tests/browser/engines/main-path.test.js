import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { Server } from '../support/server.js';
import { launch } from './drivers.js';

const LEGAL = '.fan:not(.tap-guard) button[aria-disabled=false]';

/** Plays the first legal card whenever there is one, `most` times or until the match is over. */
async function play(browser, most = Infinity) {
  for (let played = 0; played < most; played++) {
    await browser.until(() => browser.first({ css: `${LEGAL}, .result` }), 'wait for a turn');
    if (await browser.first({ css: '.result' })) return;
    await browser.click({ css: LEGAL });
  }
}

describe('the main path in Firefox and WebKit', () => {
  const server = new Server();
  const browsers = {};

  before(async () => {
    await server.start();
    for (const name of ['Firefox', 'WebKit']) browsers[name] = await launch(name);
  });
  after(async () => {
    await Promise.all(Object.values(browsers).map((browser) => browser.quit()));
    await server.remove();
  });

  /** Asserts that the browser shows the scores that the server has, and returns the match. */
  async function assertResult(browser) {
    const session = JSON.parse(await browser.driver.executeScript(() => localStorage.getItem('session')));
    const id = (await browser.driver.getCurrentUrl()).split('/').at(-1);
    const match = await server.call(session, 'GET', `/v1/matches/${id}`);
    const scores = [match.you.seat, 1 - match.you.seat].map((seat) => match.players[seat].score);
    assert.equal(await browser.textOf('.final-score'), scores.join(' : ').replaceAll('-', '−'));
    return match;
  }

  for (const name of ['Firefox', 'WebKit']) {
    it(`${name} plays a bot, reviews the match, checks the deal and makes the CSV`, async (test) => {
      const browser = browsers[name];
      const { driver } = browser;
      test.diagnostic(`${name} ${(await driver.getCapabilities()).getBrowserVersion()}`);
      await driver.get(server.url);
      await browser.press('Play a bot');
      await play(browser);
      const match = await assertResult(browser);

      await browser.press('Review');
      await browser.textOf('.costliest small');
      await browser.press('Check this deal');
      assert.equal(await browser.textOf('dialog h2'), 'The deal checks out');

      // WebDriver cannot answer WebKit's dialog for saving a file, so the file is read where the page hands it over.
      await driver.get(`${server.url}/player/me`);
      await driver.executeScript(() => {
        const { createObjectURL } = URL;
        URL.createObjectURL = (blob) => createObjectURL((window.savedFile = blob));
        HTMLAnchorElement.prototype.click = () => {};
      });
      await browser.press('Download as CSV');
      const csv = await browser.until(() => driver.executeScript(() => window.savedFile?.text()), 'make the CSV');
      assert.match(csv, new RegExp(`sequence,.*\r\n\\d+,${match.id},`));
    });
  }

  for (const [hostName, friendName] of [
    ['Firefox', 'WebKit'],
    ['WebKit', 'Firefox'],
  ]) {
    it(`${hostName} invites ${friendName}, and they finish across a restart of the server in mid-hand`, async () => {
      const host = browsers[hostName];
      const friend = browsers[friendName];
      const both = (act) => Promise.all([host, friend].map(act));
      await host.driver.get(server.url);
      await host.press('Invite link');
      await host.click({ xpath: '//option[. = "1 hand"]' });
      await host.click({ css: '#help-none' });
      await host.press('Make the link');
      await friend.driver.get(await host.textOf('.copy-box code'));
      await friend.click({ css: '#help-none' });
      await friend.press('Take your seat');
      await both((browser) => play(browser, 3));

      await server.stop();
      assert.deepEqual(
        await both((browser) => browser.textOf('#connection')),
        Array(2).fill('No connection. Trying again…'),
      );
      await server.start();
      await both((browser) => play(browser));
      await both(assertResult);
    });
  }
});
