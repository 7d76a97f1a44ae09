/**
 * What email adds to the screens that sign in, keep a guest's account and recover one. Each part goes above the usual
 * form, and is nothing on a server without email.
 */
import { write } from '../api/client.js';
import { emailIsOn } from '../api/email.js';
import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { go, link, returnPath } from '../lib/navigation.js';
import { useStyles } from '../lib/styles.js';
import { t } from '../text/email.js';
import { form } from '../ui/form.js';
import { hint, notice } from '../ui/layout.js';
import { replaceScreen } from '../ui/replace-screen.js';
import { toast } from '../ui/toasts.js';
import { addingSteps } from './email.js';
import { signInSteps } from './email-code.js';
import { newPasswordField } from './fields.js';
import { webProviders } from './providers.js';
import { renameForm } from './rename-form.js';

useStyles('providers');

const goOn = () => go(returnPath(), { replace: true });

/** @param {string} text */
const divider = (text) => h('p', { class: 'or' }, text);

/** The providers' buttons bring a divider of their own. */
const beforePassword = async () => !(await webProviders()).length && divider(t.providers.or);

export async function emailToSignIn() {
  return (await emailIsOn()) && [signInSteps(goOn), await beforePassword()];
}

export async function emailToKeepAccount() {
  if (!account()?.guest || !(await emailIsOn())) return undefined;
  /** @type {HTMLElement} */
  const steps = addingSteps(() => replaceScreen(steps, namingView()));
  return [hint(t.email.about), steps, await beforePassword()];
}

export async function emailToRecover() {
  if (!(await emailIsOn())) return undefined;
  /** @type {HTMLElement} */
  const steps = signInSteps(() => replaceScreen(steps, backInView()));
  return [hint(t.email.recover), steps, divider(t.email.orRecoveryCode)];
}

function namingView() {
  const text = t.email.naming;
  return notice(
    text.title,
    h('p', { role: 'status' }, text.about(account()?.username)),
    renameForm(text, goOn),
    link(returnPath(), text.later),
  );
}

/** Follows a sign-in by email, which for a few minutes can replace a forgotten password. */
export function backInView() {
  const text = t.email.backIn;
  /** @param {Record<string, string>} values */
  const action = async ({ password }) => {
    await write('PUT', '/v1/me/password', { password });
    toast(text.done);
    goOn();
  };
  const options = { submit: text.submit, action, refusals: { ...t.signIn.refusals, current_password: text.tooLate } };
  return notice(
    t.recovery.done,
    h('p', { role: 'status' }, text.as(account()?.username)),
    link(returnPath(), t.recovery.goOn, { class: 'button primary' }),
    account()?.has_password && [
      h('h2', {}, t.signIn.forgot),
      form(options, newPasswordField(t.signIn.newPassword), hint(text.ends)),
    ],
  );
}
