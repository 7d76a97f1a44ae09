/**
 * The way back from a sign-in provider. The server has put an ID token or an error into the page. This acts on it, and
 * then replaces the address, which has a code in it, with that of an ordinary screen.
 *
 * @import {Provider, Trip} from '../account/providers.js'
 * @import {Tokens} from '../api/types.js'
 * @import {Visit} from './types.js'
 * @typedef {{provider: string, id_token: string, nonce: string}} Credentials
 * @typedef {{provider: Provider, trip: Trip, credentials: Credentials}} Return
 */
import { withProof } from '../account/proof.js';
import { takeTrip, tell, webProviders } from '../account/providers.js';
import { renameForm } from '../account/rename-form.js';
import { endInBackground, replaceLogin, switchAccount } from '../account/sign-out.js';
import { fetchAccount, postOnce } from '../api/client.js';
import { Problem, readJson, send } from '../api/http.js';
import { withRetries } from '../api/retry.js';
import { account } from '../api/session.js';
import { randomText } from '../lib/bytes.js';
import { h } from '../lib/dom.js';
import { go } from '../lib/navigation.js';
import { currentPath, inviteIn } from '../lib/urls.js';
import { t } from '../text/providers.js';
import { openDialog } from '../ui/dialog.js';
import { notice } from '../ui/layout.js';
import { refusal } from '../ui/refusal.js';
import { toast } from '../ui/toasts.js';

/** @type {Trip} A link to `/sign-in/{provider}` from anywhere signs in a visitor who has no account here to lose. */
const UNPLANNED = { purpose: 'signIn', from: '/sign-in', next: '/' };

/** @type {Promise<void> | undefined} The screen may be drawn again meanwhile. */
let finishing;

/** @param {Visit} visit */
export function providerReturnScreen({ id }) {
  finishing ??= finish(id.toLowerCase()).finally(() => (finishing = undefined));
  return notice(t.common.signIn, h('p', { role: 'status' }, t.providers.wait));
}

/** @param {string} name */
async function finish(name) {
  const { id_token, nonce, problem } = takePageData();
  const planned = takeTrip(name);
  const trip = planned ?? UNPLANNED;
  let provider;
  try {
    provider = (await withRetries(webProviders)).find((one) => one.provider === name);
    if (!provider) throw new Problem('not_found');
    // The Back button leads to the provider's page, whose sign-in is spent.
    const me = account();
    if (!planned && !id_token && me && !me.guest) return leave('/', t.providers.signedIn(me.username));
    if (problem) throw new Problem(problem.code, problem);
    if (!id_token) return leave(trip.from, t.providers.cancelled(provider.label));
    if (!planned && account()) throw new Problem('unplanned');
    const act = account()?.guest ? keepGuest : { signIn, link, signInAgain }[trip.purpose];
    await act({ provider, trip, credentials: { provider: name, id_token, nonce } });
  } catch (error) {
    leave(trip.from);
    tell(t.common.sorry, [refusal(error, t.providers.refusals(provider?.label))]);
  }
}

/** @returns {{id_token?: string, nonce: string, problem?: Problem}} */
function takePageData() {
  const element = document.getElementById('page-data');
  element?.remove();
  return JSON.parse(element?.textContent ?? '{}');
}

/**
 * @param {string} path
 * @param {string} [message]
 */
function leave(path, message) {
  go(path, { replace: true });
  if (message) toast(message);
}

/** @param {Return} back */
async function signIn({ trip, credentials }) {
  const { tokens, isNew } = await authenticate({ ...credentials, invite: inviteIn(trip.next)?.invite });
  replaceLogin(tokens);
  leave(trip.next);
  if (isNew) askForName();
}

/**
 * A guest keeps the account, unless the identity has one already.
 *
 * @param {Return} back
 */
async function keepGuest({ provider, trip, credentials }) {
  try {
    await postOnce('/v1/me/identities', credentials);
  } catch (error) {
    if (!(error instanceof Problem) || error.code !== 'identity_taken') throw error;
    const toOther = async () => (await authenticate(credentials)).tokens;
    return leave((await switchAccount(toOther, t.providers.leaveGuest(provider.label))) ? trip.next : trip.from);
  }
  await withRetries(fetchAccount);
  leave(trip.next);
  askForName();
}

/** @param {Return} back */
async function link({ provider, trip, credentials }) {
  // A dialog closes when the screen changes, so the screen changes first.
  leave(trip.next);
  /** @param {string} [password] */
  const change = async (password) => {
    await postOnce('/v1/me/identities', { ...credentials, password });
    toast(t.identities.linked(provider.label));
  };
  await withProof(change, t.providers.refusals(provider.label));
}

/**
 * Replaces the login with a recent one of the same account.
 *
 * @param {Return} back
 */
async function signInAgain({ trip, credentials }) {
  const me = await withRetries(fetchAccount);
  // With a name that is taken, or that the word filter refuses, an identity that has no account does not get one.
  const { tokens } = await authenticate({ ...credentials, username: me.username }).catch((error) => {
    const hasNoAccount = ['username_taken', 'invalid_field', 'registration_closed'].includes(error.code);
    throw hasNoAccount ? new Problem('other_identity') : error;
  });
  if (tokens.account.id !== me.id) {
    endInBackground(tokens);
    throw new Problem('other_identity');
  }
  replaceLogin(tokens);
  leave(trip.next, t.proof.done);
}

/**
 * @param {Credentials & {username?: string, invite?: string}} body
 * @returns {Promise<{tokens: Tokens, isNew: boolean}>}
 */
function authenticate(body) {
  const key = randomText();
  return withRetries(async () => {
    const response = await send('POST', '/v1/auth/identity', { body, key });
    return { tokens: await readJson(response), isNew: response.status === 201 };
  });
}

/** The account has a made-up name, which it keeps if the dialog is closed. */
function askForName() {
  const text = t.providers.name;
  // The screen behind the dialog may show the old name.
  const form = renameForm(text, () => go(currentPath()));
  openDialog(text.title, h('p', {}, text.about(account()?.username)), form);
}
