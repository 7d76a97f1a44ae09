/**
 * The screens about email: adding an address, and those that a mail links to. A scanner may open such a link, so they
 * do nothing before a tap.
 *
 * @import {Visit} from './types.js'
 */
import { addingSteps } from '../account/email.js';
import { signInByEmail } from '../account/email-code.js';
import { backInView } from '../account/email-choice.js';
import { emailIsOn } from '../api/email.js';
import { sendUnchecked } from '../api/http.js';
import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { go, link, returnPath } from '../lib/navigation.js';
import { fillGuarded } from '../lib/taps.js';
import { currentPath, url } from '../lib/urls.js';
import { t } from '../text/email.js';
import { form } from '../ui/form.js';
import { hint, notice } from '../ui/layout.js';
import { replaceScreen } from '../ui/replace-screen.js';
import { notFoundScreen } from './not-found.js';
import { registerScreen, signInScreen } from './sign-in.js';

export async function emailScreen() {
  if (!(await emailIsOn())) return notFoundScreen();
  if (!account()) return signInScreen();
  if (account()?.guest) return registerScreen();
  const steps = addingSteps(() => go(returnPath(), { replace: true }));
  return notice(t.email.title, hint(t.email.about), steps);
}

/** @param {Visit} visit */
export async function emailLinkScreen({ memory }) {
  if (memory.isBackIn) return backInView();
  const { address, code } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!address || !code) return signInScreen();

  async function action() {
    if (!(await signInByEmail(address, code))) return;
    memory.isBackIn = 'yes';
    history.replaceState(null, '', url(currentPath()));
    replaceScreen(view.content, backInView());
  }
  const view = notice(
    t.common.signIn,
    h('p', { class: 'address' }, t.email.link.question(address)),
    form({ submit: t.common.signIn, action, refusals: { invalid_credentials: t.email.link.spent } }),
    link('/sign-in', t.email.link.another),
  );
  return view;
}

/** @param {Visit} visit */
export async function unsubscribeScreen({ id }) {
  const text = t.email.unsubscribe;
  async function action() {
    await sendUnchecked('POST', `/unsubscribe/${id}`);
    fillGuarded(content, h('p', { role: 'status' }, text.done));
  }
  const question = form({ submit: text.title, action, refusals: { not_found: text.unknown } }, h('p', {}, text.about));
  const content = h('div', { class: 'group' }, question);
  return notice(text.title, content, link('/account', text.settings));
}
