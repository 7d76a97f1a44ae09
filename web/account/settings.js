/** @import {Account} from '../api/types.js' */
import { write } from '../api/client.js';
import { wasErased } from '../api/players.js';
import { withRetries } from '../api/retry.js';
import { account, forgetSession } from '../api/session.js';
import { go } from '../lib/navigation.js';
import { t } from '../text/account.js';
import { button } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { download } from '../ui/download.js';
import { form } from '../ui/form.js';
import { icon } from '../ui/icon.js';
import { actions } from '../ui/layout.js';
import { toast } from '../ui/toasts.js';
import { currentPasswordField, newPasswordField } from './fields.js';
import { renameForm } from './rename-form.js';
import { showNewRecoveryCode } from './secret.js';
import { section } from './section.js';
import { unlessDone } from './unless-done.js';

/** @param {Account} me */
export function nameSection(me) {
  const text = t.account.name;
  const renamed = () => toast(text.done);
  return section(text, renameForm(text, renamed, me.username));
}

export function passwordSection() {
  const text = t.account.password;
  /** @param {Record<string, string>} values */
  const action = async ({ current_password, password }) => {
    const changeFrom = (/** @type {string} */ old) =>
      write('PUT', '/v1/me/password', { current_password: old, password });
    await unlessDone([current_password, password], changeFrom(current_password), ['wrong_password'], () =>
      changeFrom(password),
    );
    toast(text.done);
  };
  const fields = [currentPasswordField('current_password', text.current), newPasswordField(t.signIn.newPassword)];
  return section(text, form({ submit: text.submit, action, clears: true, refusals: t.signIn.refusals }, fields));
}

export function recoverySection() {
  /** @param {Record<string, string>} values */
  const action = ({ password }) => showNewRecoveryCode(password);
  return section(
    { title: t.recovery.code, about: t.account.recovery },
    form({ submit: t.recovery.makeCode, action, clears: true, refusals: t.signIn.refusals }, currentPasswordField()),
  );
}

export function dataSection() {
  const text = t.account.data;
  return section(
    text,
    actions(
      button([icon('download'), text.export], () => download('preference-account.json', '/v1/me/export')),
      button(text.erase().yes, erase, { class: 'button danger' }),
    ),
  );
}

export async function erase() {
  const me = account();
  if (!me || !(await confirmed(t.account.data.erase(me.username)))) return;
  let tries = 0;
  const attempt = () => {
    tries++;
    return write('DELETE', '/v1/me');
  };
  await withRetries(attempt).catch(async (error) => {
    // Erasing ends the login, so after a lost answer the next try is refused.
    if (!((await wasErased(me.id)) ?? (tries > 1 && !account()))) throw error;
  });
  if (account()?.id === me.id) forgetSession();
  go('/');
  toast(t.common.accountErased);
}
