/** @import {Tokens} from '../api/types.js' */
import { isOutage, send } from '../api/http.js';
import { keepTrying } from '../api/retry.js';
import { account, authenticate, forgetSession, storeTokens, storedSession } from '../api/session.js';
import { syncPush } from '../app/push.js';
import { go } from '../lib/navigation.js';
import { t } from '../text/sign-in.js';
import { confirmed } from '../ui/dialog.js';
import { toast } from '../ui/toasts.js';

/**
 * A guest has no password and so no way back, and is asked first.
 *
 * @param {Parameters<typeof confirmed>[0]} question
 */
async function mayLeaveGuest(question) {
  return !account()?.guest || confirmed(question);
}

/**
 * Signs in, unless a guest chooses to stay. Then it returns false.
 *
 * @param {() => Promise<Tokens>} fetchTokens
 * @param {Parameters<typeof confirmed>[0]} [question] What a guest is asked.
 */
export async function switchAccount(fetchTokens, question = t.signIn.leaveGuest) {
  if (!(await mayLeaveGuest(question))) return false;
  replaceLogin(await fetchTokens());
  return true;
}

/**
 * Stores a new login, and ends the one that it replaces, if any. Ending a guest's resigns and cancels their open matches,
 * whose opponents would otherwise wait for nobody.
 *
 * @param {Tokens} tokens
 */
export function replaceLogin(tokens) {
  const replaced = storedSession();
  storeTokens(tokens);
  if (!replaced) return;
  endInBackground(replaced);
  // Notifications went to the old login. If this fails, the table's next start tries again.
  if (replaced.account.id === tokens.account.id) syncPush().catch(() => {});
}

/** Signs this browser out at once, also offline. The server is told as soon as it can be, while the tab stays open. */
export async function signOut() {
  if (!(await mayLeaveGuest(t.signIn.signOutGuest))) return;
  const tokens = forgetSession();
  go('/');
  if (tokens) endInBackground(tokens, () => toast(t.signIn.signedOutHere));
}

/**
 * @param {Tokens} tokens
 * @param {() => void} [onDelay] Called once, if the server cannot be told at the first attempt.
 */
export function endInBackground(tokens, onDelay) {
  let isDelayed = false;
  const tellServer = () =>
    endLogin(tokens).catch((error) => {
      // Any other refusal means that the login is of no use already.
      if (!isOutage(error)) return;
      if (!isDelayed) onDelay?.();
      isDelayed = true;
      throw error;
    });
  keepTrying(tellServer, new AbortController().signal);
}

/** @param {Tokens} tokens */
async function endLogin({ access_token, refresh_token }) {
  const logOut = (/** @type {string} */ token) => send('POST', '/v1/auth/logout', { token });
  await logOut(access_token).catch(async (error) => {
    if (error.code !== 'token_expired') throw error;
    await logOut((await authenticate('/v1/auth/refresh', { refresh_token })).access_token);
  });
}
