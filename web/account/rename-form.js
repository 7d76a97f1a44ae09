import { write } from '../api/client.js';
import { updateAccount } from '../api/session.js';
import { t } from '../text/sign-in.js';
import { form } from '../ui/form.js';
import { nameSuggestions, usernameField } from './fields.js';

/**
 * @param {{submit: string, refusals?: Record<string, string>}} text
 * @param {() => void} onRenamed
 * @param {string} [value] The name to start from. An empty field comes with a hint.
 */
export function renameForm({ submit, refusals }, onRenamed, value) {
  /** @param {Record<string, string>} values */
  const action = async ({ username }) => {
    updateAccount(await write('PATCH', '/v1/me', { username }));
    onRenamed();
  };
  const options = { submit, action, refusals: { ...t.signIn.refusals, ...refusals }, suggestions: nameSuggestions };
  return form(options, usernameField(value ? { value } : { hint: t.signIn.usernameHint }));
}
