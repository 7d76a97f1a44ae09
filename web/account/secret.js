import { write } from '../api/client.js';
import { h } from '../lib/dom.js';
import { t } from '../text/sign-in.js';
import { copyBox } from '../ui/copy-box.js';
import { openDialog } from '../ui/dialog.js';

/**
 * @param {string} title
 * @param {string} secret
 */
export function showOnce(title, secret) {
  openDialog(title, h('p', {}, t.signIn.shownOnce), copyBox(secret));
}

/** @param {string} [password] */
export async function showNewRecoveryCode(password) {
  const { recovery_code } = await write('POST', '/v1/me/recovery-code', { password });
  showOnce(t.recovery.code, recovery_code);
}
