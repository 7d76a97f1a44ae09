/**
 * Requests to the API with the signed-in account's access token, which is renewed when needed.
 *
 * @import {RequestOptions} from './http.js'
 * @import {Account, Match, Page} from './types.js'
 * @typedef {Record<string, string | number | boolean | undefined>} Query
 */
import { randomText } from '../lib/bytes.js';
import { isUnauthorized, readJson, send } from './http.js';
import { withRetries } from './retry.js';
import { accessToken, updateAccount } from './session.js';

/**
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} [options]
 */
export async function request(method, path, options) {
  const token = await accessToken();
  try {
    return await send(method, path, { ...options, token });
  } catch (error) {
    const renewed = token && isUnauthorized(error) && (await accessToken(token));
    if (!renewed) throw error;
    return send(method, path, { ...options, token: renewed });
  }
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {AbortSignal} [signal]
 */
export function get(path, query = {}, signal) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return request('GET', given.length ? `${path}?${search}` : path, { signal }).then(readJson);
}

/**
 * Fetches every page of a list.
 *
 * @param {string} path
 */
export async function getAll(path) {
  const items = [];
  let cursor;
  do {
    /** @type {Page<any>} */
    const page = await get(path, { limit: 100, cursor });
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
  return request(method, path, { body }).then(readJson);
}

/**
 * Sends a `POST` about a match, with retries. Its idempotency key makes it take effect only once.
 *
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Match>}
 */
export function postOnce(path, body) {
  const key = randomText();
  return withRetries(() => request('POST', path, { body, key }).then(readJson));
}

/** @returns {Promise<Account>} */
export async function fetchAccount() {
  const fresh = await get('/v1/me');
  updateAccount(fresh);
  return fresh;
}
