/** @import {Visit} from './types.js' */
import { emailToRecover } from '../account/email-choice.js';
import { newPasswordField, usernameField } from '../account/fields.js';
import { showNewRecoveryCode } from '../account/secret.js';
import { switchAccount } from '../account/sign-out.js';
import { unlessDone } from '../account/unless-done.js';
import { emailIsOn } from '../api/email.js';
import { serverInfo } from '../api/server.js';
import { authenticate, tokensFor } from '../api/session.js';
import { h } from '../lib/dom.js';
import { link, returnPath } from '../lib/navigation.js';
import { fillGuarded } from '../lib/taps.js';
import { t as about } from '../text/about.js';
import { t } from '../text/sign-in.js';
import { button } from '../ui/controls.js';
import { field, form } from '../ui/form.js';
import { hint, notice } from '../ui/layout.js';
import { contactLink } from '../ui/operator.js';
import { replaceScreen } from '../ui/replace-screen.js';

/** @param {Visit} visit */
export async function recoverScreen({ memory }) {
  if (memory.password) return recovered(memory);
  const contact = contactLink(await serverInfo());

  /** @param {Record<string, string>} values */
  const action = async ({ username, recovery_code, password }) => {
    const body = { username, recovery_code, password };
    // The password may have been this one all along, so signing in does not prove that the code was right.
    const signIn = async () => {
      const tokens = await tokensFor({ username, password });
      memory.isUnsure = true;
      return tokens;
    };
    const recover = () => unlessDone(body, authenticate('/v1/auth/recover', body), ['invalid_credentials'], signIn);
    if (!(await switchAccount(recover))) return;
    memory.password = password;
    replaceScreen(view.content, recovered(memory));
  };
  const view = notice(
    t.recovery.recover,
    await emailToRecover(),
    hint(t.recovery.hint),
    contact && hint(about.about.contact, ': ', contact),
    form(
      { submit: t.recovery.recover, action, refusals: { ...t.signIn.refusals, invalid_credentials: t.recovery.wrong } },
      usernameField(),
      field(t.recovery.code, { name: 'recovery_code' }),
      newPasswordField(t.signIn.newPassword),
      hint(t.recovery.ends),
      (await emailIsOn()) && hint(t.recovery.removesAddress),
    ),
  );
  return view;
}

/** @param {Visit['memory']} memory It has the new password, which making a recovery code needs. */
function recovered(memory) {
  const text = t.recovery;
  const next = h('div', { class: 'group' });

  async function makeCode() {
    memory.hasCode = await showNewRecoveryCode(memory.password);
    draw();
  }

  function draw() {
    const { hasCode, isUnsure } = memory;
    fillGuarded(
      next,
      h('p', { role: 'status' }, hasCode ? text.made : text.spent),
      !hasCode && button(text.makeCode, makeCode, { class: 'button primary' }),
      hint(isUnsure ? text.unsure : text.ends),
      link(returnPath(), text.goOn, { class: hasCode ? 'button primary' : 'button' }),
    );
  }

  draw();
  return notice(text.done, next);
}
