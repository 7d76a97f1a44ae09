import { setServerTime } from '../lib/time.js';
import { Topic } from '../lib/topic.js';

/** @typedef {{body?: object, token?: string, key?: string, signal?: AbortSignal}} RequestOptions */

const TIMEOUT = 15_000;

/** @type {Topic<boolean>} Whether the server can be reached. */
export const connected = new Topic();

/** An error answer from the API. The code `offline` is the table's own, and means that no answer came. */
export class Problem extends Error {
  /**
   * @param {string} code
   * @param {{status?: number, field?: string, retryAfter?: number}} [details]
   */
  constructor(code, { status = 0, field = '', retryAfter = 0 } = {}) {
    super(code);
    this.code = code;
    this.status = status;
    this.field = field;
    this.retryAfter = retryAfter;
  }
}

/**
 * @param {unknown} error
 * @returns {error is Problem}
 */
export function isOutage(error) {
  return error instanceof Problem && (error.code === 'offline' || error.code === 'unavailable');
}

/** @param {unknown} error */
export function isUnauthorized(error) {
  return error instanceof Problem && error.status === 401;
}

/**
 * Sends one request, and throws a `Problem` unless it succeeds.
 *
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} [options] A `signal` replaces the default timeout.
 */
export async function send(method, path, { body, token, key, signal = AbortSignal.timeout(TIMEOUT) } = {}) {
  const headers = new Headers();
  if (body) headers.set('Content-Type', 'application/json');
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (key) headers.set('Idempotency-Key', key);

  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal, cache: 'no-store' }).catch(
    throwOffline,
  );
  setServerTime(response.headers.get('Date'));
  if (!response.ok) throw await problemOf(response);
  connected.emit(true);
  return response;
}

/**
 * @param {Response} response
 * @returns {Promise<any>}
 */
export async function readJson(response) {
  const text = await response.text().catch(throwOffline);
  return text ? JSON.parse(text) : undefined;
}

/** @returns {never} */
export function throwOffline() {
  throw new Problem('offline');
}

/** @param {Response} response */
async function problemOf(response) {
  const { code, field } = (await response.json().catch(() => undefined)) ?? {};
  const retryAfter = Number(response.headers.get('Retry-After')) || 0;
  // An error without a code comes from a proxy. It counts as an outage, so that even a 401 signs nobody out.
  return code ? new Problem(code, { status: response.status, field, retryAfter }) : new Problem('unavailable');
}
