import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, afterEach, before } from 'node:test';

import axe from 'axe-core';
import { chromium } from 'playwright-core';

import { Server } from './server.js';

/** This name maps to loopback but is no secure context, so pages lack the same APIs as on a home network. */
const HOST = 'table.test';

const TIMEOUT = 60_000;

/** The pages' `setTimeout` runs this many times faster. Otherwise the pauses after tricks would take most of a run. */
const TIMER_SPEED = 4;

export const PHONE = { width: 360, height: 740 };
export const DESKTOP = { width: 1280, height: 800 };

export function launchChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const onPath = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM_BIN ?? onPath.find(existsSync);
  assert.ok(executablePath, 'Install Chromium, or set CHROMIUM_BIN.');
  const args = [`--host-resolver-rules=MAP ${HOST} 127.0.0.1`, '--disable-gpu', '--disable-quic'];
  return chromium.launch({ executablePath, args });
}

/** Starts a server and a browser for one suite. A test fails if any page logs an error that it did not `allow`. */
export function useTable() {
  const server = new Server();
  let browser;
  let errors = [];
  let allowed = [];

  before(async () => {
    await server.start();
    browser = await launchChromium();
  });
  after(async () => {
    await browser?.close();
    await server.remove();
  });
  afterEach(async () => {
    const unexpected = errors.filter((error) => !allowed.some((pattern) => pattern.test(error)));
    await Promise.all(browser.contexts().map((context) => context.close()));
    errors = [];
    allowed = [];
    assert.deepEqual(unexpected, []);
  });

  return {
    server,

    /** Lets matching errors pass in this test. Chromium logs one for every request that is refused or fails. */
    allow: (pattern) => allowed.push(pattern),

    /** Opens a page in a browser profile of its own, signed in if `as` is given. */
    async visit(path, { as, ...options } = {}) {
      const baseURL = `http://${HOST}:${server.port}`;
      const localStorage = as ? [{ name: 'session', value: JSON.stringify(as) }] : [];
      const storageState = { cookies: [], origins: [{ origin: baseURL, localStorage }] };
      const usual = { viewport: PHONE, locale: 'en-GB', reducedMotion: 'reduce' };
      const context = await browser.newContext({ baseURL, storageState, ...usual, ...options });
      await context.addInitScript(speedUpTimers, TIMER_SPEED);
      await context.addInitScript(recordToasts);
      context.setDefaultTimeout(TIMEOUT);
      context.on('weberror', (error) => errors.push(error.error().stack));
      context.on('console', (line) => line.type() === 'error' && errors.push(`${line.text()} ${line.location().url}`));
      context.on(
        'request',
        (request) => request.url().includes(baseURL) || errors.push(`Another host: ${request.url()}`),
      );
      const page = await context.newPage();
      await page.goto(path);
      return page;
    },
  };
}

function speedUpTimers(speed) {
  const { setTimeout } = window;
  window.setTimeout = (work, delay) => setTimeout(work, delay / speed);
}

/** Keeps the text of every toast in `window.toastsShown`, so that no test races a toast's disappearance. */
function recordToasts() {
  window.toastsShown = [];
  new MutationObserver((changes) => {
    const added = changes.filter(({ target }) => target.id === 'toasts').flatMap(({ addedNodes }) => [...addedNodes]);
    window.toastsShown.push(...added.map((toast) => toast.textContent));
  }).observe(document, { childList: true, subtree: true });
}

export const toastsShown = (page) => page.evaluate(() => window.toastsShown);
export const showsToast = (page, text) =>
  page.waitForFunction((wanted) => window.toastsShown.some((toast) => toast.includes(wanted)), text, { polling: 50 });

/** Returns a list that grows by the method and path of each request of the page that is not a `GET`. */
export function recordWrites(page) {
  const writes = [];
  page.on('request', (request) => {
    if (request.method() !== 'GET') writes.push(`${request.method()} ${new URL(request.url()).pathname}`);
  });
  return writes;
}

export async function openTab(page, path) {
  const tab = await page.context().newPage();
  await tab.goto(path);
  return tab;
}

export const press = (scope, name) => scope.getByRole('button', { name }).click();
export const follow = (scope, name) => scope.getByRole('link', { name }).click();
export const sees = (scope, text) =>
  scope.getByText(text).and(scope.locator(':not(#announcements *)')).filter({ visible: true }).first().waitFor();
export const hasTitle = (page, pattern) =>
  page.waitForFunction((wanted) => wanted.test(document.title), pattern, { polling: 50 });

export const matchId = (page) => new URL(page.url()).pathname.split('/')[2];
export const legalCards = (page) => page.locator('.fan button[aria-disabled=false]');

/** Plays the first legal card whenever there is one, `most` times or until the match is over. */
export async function play(page, most = Infinity) {
  const result = page.locator('.result');
  for (let played = 0; played < most; played++) {
    await legalCards(page).or(result).first().waitFor();
    if (await result.count()) return;
    await legalCards(page).first().click();
  }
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
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${page.url()} overflows`);
}
