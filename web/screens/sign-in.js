/** @import {Schemas} from '../api/types.js' */
import { emailToKeepAccount, emailToSignIn } from '../account/email-choice.js';
import { currentPasswordField, nameSuggestions, newPasswordField, usernameField } from '../account/fields.js';
import { providerChoice } from '../account/providers.js';
import { replaceLogin, switchAccount } from '../account/sign-out.js';
import { unlessDone } from '../account/unless-done.js';
import { write } from '../api/client.js';
import { serverInfo } from '../api/server.js';
import { account, authenticate, tokensFor, updateAccount } from '../api/session.js';
import { go, link, returnPath, returningHere } from '../lib/navigation.js';
import { currentPath, inviteIn } from '../lib/urls.js';
import { t } from '../text/sign-in.js';
import { form } from '../ui/form.js';
import { hint, notice } from '../ui/layout.js';
import { policyLinks } from '../ui/operator.js';
import { toast } from '../ui/toasts.js';
import { membersScreen } from './members.js';

export async function signInScreen() {
  /** @param {Record<string, string>} values */
  const action = async ({ username, password }) => {
    if (await switchAccount(() => tokensFor({ username, password }))) go(returnPath(), { replace: true });
  };
  return notice(
    t.common.signIn,
    await emailToSignIn(),
    await providerChoice(),
    form({ submit: t.common.signIn, action }, usernameField(), currentPasswordField()),
    link(returningHere('/register'), t.signIn.noAccount),
    link(returningHere('/recover'), t.signIn.forgot),
    currentPath() === '/account' && link('/delete-account', t.signIn.deleteAccount, { class: 'button' }),
  );
}

export async function registerScreen() {
  const isGuest = account()?.guest;
  const invite = inviteIn(returnPath())?.invite;
  const server = await serverInfo();
  if (server.registration === 'invite' && !isGuest && !invite) return membersScreen();
  /** @param {Record<string, string>} values */
  const action = async ({ username, password }) => {
    await (isGuest
      ? keepGuestAccount({ username, password })
      : register({ username, password }, invite).then(replaceLogin));
    go(returnPath(), { replace: true });
    toast(t.recovery.advice);
  };
  const options = { submit: t.signIn.register, action, refusals: t.signIn.refusals, suggestions: nameSuggestions };
  return notice(
    t.signIn.register,
    isGuest && hint(t.signIn.keepsMatches),
    await emailToKeepAccount(),
    await providerChoice(),
    form(options, usernameField({ hint: t.signIn.usernameHint }), newPasswordField()),
    link(returningHere('/sign-in'), t.signIn.haveAccount),
    policyLinks(server),
  );
}

/**
 * @param {Schemas['Credentials']} values
 * @param {string} [invite]
 */
function register(values, invite) {
  const registration = authenticate('/v1/auth/register', { ...values, invite });
  // An earlier attempt whose answer was lost has taken the name, and used up an invite.
  return unlessDone(values, registration, ['registration_closed', 'username_taken'], () => tokensFor(values));
}

/** @param {Schemas['Registration']} values */
function keepGuestAccount(values) {
  const upgrade = write('POST', '/v1/me/upgrade', values).then(updateAccount);
  // Signing in proves that the earlier attempt had this same name and password.
  return unlessDone(values, upgrade, ['forbidden'], () => tokensFor(values).then(replaceLogin));
}
