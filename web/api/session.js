/**
 * The login, which all tabs share. It is read from `localStorage` at each use and never cached, because sending a
 * refresh token that another tab has already replaced would end the login.
 *
 * @import {Post} from './operations.js'
 * @import {Account, Schemas, Tokens} from './types.js'
 * @typedef {Tokens & {renewAt: number}} Session
 */
import { load, save } from '../lib/storage.js';
import { serverNow } from '../lib/time.js';
import { Topic } from '../lib/topic.js';
import { currentPath, inviteIn } from '../lib/urls.js';
import { Problem, isUnauthorized, readJson, sendUnchecked } from './http.js';

const KEY = 'session';

/** An access token is renewed once this fraction of its lifetime has passed. */
const RENEW_AFTER = 0.9;

/** @type {Topic<'here' | 'elsewhere'>} Fires on a sign-in or sign-out, and says whether this tab or another did it. */
export const accountSwitched = new Topic();

/** @type {Topic<string>} Fires with the account's id when the server has ended the login. */
export const loginEnded = new Topic();

/** @type {() => Session | undefined} */
export const storedSession = () => load(KEY);

let knownId = account()?.id;

/** @type {Promise<void> | undefined} */
let renewal;

export function account() {
  return storedSession()?.account;
}

/** Returns the id of the account that this tab last heard of. News from another tab takes a moment to arrive. */
export function accountOnScreen() {
  return knownId;
}

/**
 * Throws unless the given account is still the one that is signed in.
 *
 * @param {string | undefined} id
 */
export function requireAccount(id) {
  detectSwitch('elsewhere');
  if (knownId !== id) throw new Problem(knownId ? 'account_switched' : 'unauthenticated');
}

/** Whether only members may read this server, and nobody is signed in. */
export const isOutsider = () => !account() && document.documentElement.hasAttribute('data-members-only');

/** @param {Account} changed */
export function updateAccount(changed) {
  const session = storedSession();
  // Needless writes are left out, since each could undo another tab's renewal of the tokens.
  if (session?.account.id !== changed.id || JSON.stringify(session.account) === JSON.stringify(changed)) return;
  store({ ...session, account: changed });
}

/** @param {Schemas['Credentials']} credentials */
export const tokensFor = (credentials) => authenticate('/v1/auth/login', credentials);

/** Creates a guest account if nobody is signed in. */
export async function ensureAccount() {
  requireAccount(knownId);
  if (account()) return;
  const tokens = await authenticate('/v1/auth/guest', { invite: inviteIn(currentPath())?.invite });
  // Another tab may have signed in meanwhile.
  if (!account()) storeTokens(tokens);
}

/** Signs out of this browser, and returns the tokens that it had. */
export function forgetSession() {
  const session = storedSession();
  store(undefined);
  return session;
}

/** @param {string} [refused] A token that the server has just rejected, which forces a renewal. */
export async function accessToken(refused) {
  const session = storedSession();
  if (session && (session.access_token === refused || serverNow() > session.renewAt)) {
    renewal ??= renew(session.refresh_token).finally(() => (renewal = undefined));
    await renewal;
  }
  return storedSession()?.access_token;
}

/** @param {string} refresh_token */
async function renew(refresh_token) {
  // A slow answer must not undo what another tab has done since.
  const isCurrent = () => storedSession()?.refresh_token === refresh_token;
  try {
    const tokens = await authenticate('/v1/auth/refresh', { refresh_token });
    if (isCurrent()) storeTokens(tokens);
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
    if (!isCurrent()) return;
    loginEnded.emit(forgetSession()?.account.id ?? '');
  }
}

/** @type {Post} Posts without a token. */
export const authenticate = (path, ...[body]) => sendUnchecked('POST', path, { body }).then(readJson);

/** @param {Tokens} tokens */
export function storeTokens(tokens) {
  store({ ...tokens, renewAt: serverNow() + tokens.expires_in * 1000 * RENEW_AFTER });
}

/** @param {Session | undefined} session */
function store(session) {
  save(KEY, session);
  detectSwitch('here');
}

/** @param {'here' | 'elsewhere'} where */
function detectSwitch(where) {
  if (account()?.id === knownId) return;
  knownId = account()?.id;
  accountSwitched.emit(where);
}

addEventListener('storage', () => detectSwitch('elsewhere'));
