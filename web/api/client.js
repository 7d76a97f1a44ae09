/**
 * Requests to the API with the signed-in account's access token, which is renewed when needed.
 *
 * @import {RequestOptions} from './http.js'
 * @import {Account, Page} from './types.js'
 * @typedef {Record<string, string | number | boolean | undefined>} Query
 */
import { randomText } from '../lib/bytes.js';
import { scoped } from '../lib/storage.js';
import { Topic } from '../lib/topic.js';
import { isBan, isUnauthorized, readJson, send } from './http.js';
import { withRetries } from './retry.js';
import { accessToken, accountOnScreen, requireAccount, updateAccount } from './session.js';

/** @type {Topic<void>} Fires when something has happened, in this tab or another, that may outdate fetched data. */
export const dataChanged = new Topic();

/** @type {Topic<void>} Fires when the signed-in account turns out to be banned, and when it no longer is. */
export const banChanged = new Topic();

/** @type {{accountId: string | undefined, refusal: unknown} | undefined} */
let ban;

/** Returns the refusal that the signed-in account gets, while it is banned. */
export const currentBan = () => (ban?.accountId === accountOnScreen() ? ban?.refusal : undefined);

const otherTabs = new BroadcastChannel(scoped('writes'));
otherTabs.onmessage = () => dataChanged.emit();

/**
 * Sends a request as the account that this tab shows. If another has signed in since, it is neither sent in that one's
 * name nor is its answer shown to them.
 *
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} [options]
 */
export async function request(method, path, options) {
  const accountId = accountOnScreen();
  try {
    const response = await sendAs(accountId, method, path, options);
    if (currentBan()) {
      ban = undefined;
      banChanged.emit();
    }
    return response;
  } catch (error) {
    if (isBan(error) && !currentBan()) {
      ban = { accountId, refusal: error };
      banChanged.emit();
    }
    throw error;
  }
}

/**
 * @param {string | undefined} sender
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} [options]
 */
async function sendAs(sender, method, path, options) {
  /** @param {string | undefined} token */
  async function sendWith(token) {
    requireAccount(sender);
    const response = await send(method, path, { ...options, token });
    requireAccount(sender);
    return response;
  }

  const token = await accessToken();
  try {
    return await sendWith(token);
  } catch (error) {
    const renewed = token && isUnauthorized(error) && (await accessToken(token));
    if (!renewed) throw error;
    return sendWith(renewed);
  }
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {RequestOptions} [options]
 */
export function get(path, query = {}, options) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return request('GET', given.length ? `${path}?${search}` : path, options).then(readJson);
}

/**
 * Fetches every page of a list.
 *
 * @param {string} path
 * @param {Query} [query]
 */
export async function getAll(path, query) {
  const items = [];
  let cursor;
  do {
    /** @type {Page<any>} */
    const page = await get(path, { ...query, limit: 100, cursor });
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

/**
 * @param {'POST' | 'PUT' | 'PATCH' | 'DELETE'} method
 * @param {string} path
 * @param {object} [body]
 */
export function write(method, path, body) {
  return request(method, path, { body }).then(readJson).finally(announceWrite);
}

/**
 * Sends a `POST` with retries. Its idempotency key makes it take effect only once.
 *
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export function postOnce(path, body) {
  const key = randomText();
  return withRetries(() => request('POST', path, { body, key }).then(readJson)).finally(announceWrite);
}

/** A write that failed counts too. Its answer may have been lost, and a refusal hints at an outdated screen. */
function announceWrite() {
  dataChanged.emit();
  otherTabs.postMessage('');
}

/** @returns {Promise<Account>} */
export async function fetchAccount() {
  const fresh = await get('/v1/me');
  updateAccount(fresh);
  return fresh;
}
