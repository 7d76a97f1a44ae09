/** @import {Account} from '../api/types.js' */
import { write } from '../api/client.js';
import { account, forgetSession, updateAccount } from '../api/session.js';
import { go } from '../lib/navigation.js';
import { t } from '../text/language.js';
import { button, form } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { icon } from '../ui/icon.js';
import { actions } from '../ui/layout.js';
import { toast } from '../ui/toasts.js';
import { download } from '../ui/transfer.js';
import { currentPasswordField, newPasswordField, usernameField } from './fields.js';
import { section } from './section.js';
import { showOnce } from './secret.js';

/** @param {Account} me */
export function nameSection(me) {
  const text = t.account.name;
  /** @param {Record<string, string>} values */
  const action = async (values) => {
    updateAccount(await write('PATCH', '/v1/me', values));
    go('/account');
  };
  return section(text, form({ submit: text.submit, action }, usernameField({ value: me.username })));
}

export function passwordSection() {
  const text = t.account.password;
  /** @param {Record<string, string>} values */
  const action = async (values) => {
    await write('PUT', '/v1/me/password', values);
    toast(text.done);
    go('/account');
  };
  const fields = [currentPasswordField('current_password', text.current), newPasswordField(text.next)];
  return section(text, form({ submit: text.submit, action }, fields));
}

export function recoverySection() {
  const text = t.account.recovery;
  /** @param {Record<string, string>} values */
  const action = async (values) => {
    const { recovery_code } = await write('POST', '/v1/me/recovery-code', values);
    showOnce(text.title, recovery_code);
  };
  return section(text, form({ submit: text.submit, action }, currentPasswordField()));
}

export function dataSection() {
  const text = t.account.data;
  const erase = async () => (await confirmed(text.erase)) && leave('DELETE', '/v1/me');
  return section(
    text,
    actions(
      button([icon('download'), text.export], () => download('/v1/me/export', 'preference-account.json')),
      button(text.erase.yes, erase, { class: 'button danger' }),
    ),
  );
}

export async function signOut() {
  if (account()?.guest && !(await confirmed(t.account.guest.signOut))) return;
  await leave('POST', '/v1/auth/logout');
}

/**
 * @param {'POST' | 'DELETE'} method
 * @param {string} path
 */
async function leave(method, path) {
  await write(method, path);
  forgetSession();
  go('/');
}
