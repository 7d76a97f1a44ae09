/** @import {FormOptions} from '../ui/form.js' */
import { t } from '../text/sign-in.js';
import { field } from '../ui/form.js';

/** @type {FormOptions['suggestions']} Offers the server's repair of a refused name, such as one without spaces. */
export const nameSuggestions = { field: 'username', find: (_, { suggestion }) => (suggestion ? [suggestion] : []) };

/** @param {{value?: string, hint?: string}} [options] */
export function usernameField({ value, hint } = {}) {
  return field(t.common.username, { name: 'username', autocomplete: 'username', value }, hint);
}

export function currentPasswordField(name = 'password', label = t.signIn.password) {
  return field(label, { name, type: 'password', autocomplete: 'current-password' });
}

export function newPasswordField(label = t.signIn.password) {
  return field(label, { name: 'password', type: 'password', autocomplete: 'new-password' }, t.signIn.passwordHint);
}
