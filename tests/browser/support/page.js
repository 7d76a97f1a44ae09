/** What tests do with a page, and ask of it. */
import assert from 'node:assert/strict';

import axe from 'axe-core';

export async function openTab(page, path) {
  const tab = await page.context().newPage();
  await tab.goto(path);
  return tab;
}

export const press = (scope, name) => scope.getByRole('button', { name }).click();
export const follow = (scope, name) => scope.getByRole('link', { name }).click();
export const sees = (scope, text) =>
  scope.getByText(text).and(scope.locator(':not(#announcements *)')).filter({ visible: true }).first().waitFor();
export const disappears = (locator) => locator.waitFor({ state: 'detached' });
export const hasTitle = (page, pattern) =>
  page.waitForFunction((wanted) => wanted.test(document.title), pattern, { polling: 50 });

/** Presses a button, and then the one of the same name in the dialog that asks whether to go on. */
export async function confirm(page, name, answer = name) {
  await press(page, name);
  await press(page.getByRole('dialog'), answer);
}

/** Shows another screen as a link would, which is much quicker than loading the table again. */
export const navigate = (page, path) =>
  page.evaluate(async (to) => (await window.importFromTable('lib/navigation.js')).go(to), path);

export const cardsIn = (scope, selector) =>
  scope.locator(selector).evaluateAll((cards) => cards.map((card) => card.ariaLabel));

const RANKS = { T: '10', J: 'jack', Q: 'queen', K: 'king', A: 'ace' };
const SUITS = { S: 'spades', H: 'hearts', D: 'diamonds', C: 'clubs' };
export const nameOf = ([rank, suit]) => `${RANKS[rank] ?? rank} of ${SUITS[suit]}`;

export const toastsShown = (page) => page.evaluate(() => window.toastsShown);
export const showsToast = (page, text) =>
  page.waitForFunction((wanted) => window.toastsShown.some((toast) => toast.includes(wanted)), text, { polling: 50 });

export const storedSession = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('session')));
export const matchId = (page) => /\/match\/([^/]+)/.exec(page.url())[1];
export const legalCards = (page) => page.locator('.fan button[aria-disabled=false]');

/** Holds back the page's longer timers from now on: its pauses, its polls and its guards against stray taps. */
export const holdTimers = (page) => page.evaluate(() => (window.heldTimers = []));
export const releaseTimers = (page) =>
  page.evaluate(() => {
    const held = window.heldTimers;
    window.heldTimers = undefined;
    held.forEach((start) => start());
  });

/** Ends the held pauses one by one until an element has this text, so that the page cannot run past that moment. */
export const runTimersUntil = (page, selector, pattern) =>
  page.waitForFunction(
    ([where, wanted]) => {
      if (wanted.test(document.querySelector(where)?.innerText ?? '')) return true;
      window.heldTimers.splice(0).forEach((start) => start());
      return false;
    },
    [selector, pattern],
  );

/** Returns a list that grows by the method and path of each request of the page that is not a `GET`. */
export function recordWrites(page) {
  const writes = [];
  page.on('request', (request) => {
    if (request.method() !== 'GET') writes.push(`${request.method()} ${new URL(request.url()).pathname}`);
  });
  return writes;
}

/** Opens a section of the account page, and returns it. */
export async function openSection(page, title) {
  const summary = page.locator('summary').getByText(title, { exact: true });
  await summary.click();
  return summary.locator('..');
}

export async function submit(scope, values = {}) {
  // Playwright would also fill a field of the inert screen that is being left.
  for (const [name, value] of Object.entries(values)) await scope.locator(`[name=${name}]:not([inert] *)`).fill(value);
  const hasFields = Object.keys(values).map((name) => `:has([name=${name}])`);
  await scope.locator(`form${hasFields.join('')} > button`).click();
}

/** Reads the secret that a dialog shows, and closes the dialog. */
export async function readSecret(page) {
  const secret = await page.getByRole('dialog').locator('code').innerText();
  await press(page, 'Close');
  return secret;
}

/** Plays the first legal card whenever there is one, `most` times or until the match is over. */
export async function play(page, most = Infinity) {
  const result = page.locator('.result');
  for (let played = 0; played < most; played++) {
    await legalCards(page).or(result).first().waitFor();
    if (await result.count()) return;
    await legalCards(page).first().click();
  }
}

/** Asserts that each element lies wholly on the screen without scrolling, and that no code is cut off. */
export async function assertInView(page, ...selectors) {
  for (const selector of selectors) {
    await page.locator(selector).first().waitFor();
    const outside = await page.locator(selector).evaluateAll((elements) =>
      elements.flatMap((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        const highest = element.closest('#bar, dialog') ? 0 : document.getElementById('bar').offsetHeight;
        const fits = left >= 0 && top >= highest && right <= innerWidth && bottom <= innerHeight;
        const isCutOff = element.matches('code') && element.scrollWidth > element.clientWidth;
        return fits && !isCutOff ? [] : { left, top, right, bottom };
      }),
    );
    assert.deepEqual(outside, [], `${selector} at ${JSON.stringify(page.viewportSize())}`);
  }
}

/** Asserts that a tap on the middle of each element would reach it, without scrolling. */
export async function assertUncovered(page, selector) {
  await page.locator(selector).first().waitFor();
  await disappears(page.locator('.tap-guard').first());
  const covered = await page.locator(selector).evaluateAll((elements) =>
    elements.flatMap((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2)) ? [] : element.outerHTML;
    }),
  );
  assert.deepEqual(covered, [], `${selector} at ${JSON.stringify(page.viewportSize())}`);
}

export async function assertFitsWidth(page) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${page.url()} overflows`);
}

/** Asserts that axe-core finds nothing serious, and that the page does not scroll sideways. */
export async function assertAccessible(page) {
  await page.locator('main:not([aria-busy]) h1').waitFor();
  await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} at ${page.url()}: ${html}`)),
    [],
  );
  await assertFitsWidth(page);
}
