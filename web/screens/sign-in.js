/** @import {Child} from '../lib/dom.js' */
import { currentPasswordField, newPasswordField, usernameField } from '../account/fields.js';
import { write } from '../api/client.js';
import { account, signIn, updateAccount } from '../api/session.js';
import { h } from '../lib/dom.js';
import { go } from '../lib/navigation.js';
import { t } from '../text/language.js';
import { field, form } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { hint } from '../ui/layout.js';

export function signInScreen() {
  const { title, forgot, noAccount } = t.signIn;
  const login = form(
    { submit: title, action: (values) => enter('login', values) },
    usernameField(),
    currentPasswordField(),
  );
  return view(title, login, link('/register', noAccount), link('/recover', forgot));
}

export function registerScreen() {
  const isGuest = account()?.guest;
  /** @param {Record<string, string>} values */
  const action = async (values) => {
    if (!isGuest) return enter('register', values);
    updateAccount(await write('POST', '/v1/me/upgrade', values));
    goToNext();
  };
  return view(
    t.signIn.register,
    isGuest && hint(t.signIn.keepsMatches),
    form({ submit: t.signIn.register, action }, usernameField({ hint: t.signIn.usernameHint }), newPasswordField()),
    link('/sign-in', t.signIn.haveAccount),
  );
}

export function recoverScreen() {
  const { recover, recoverHint, wrongCode } = t.signIn;
  const recovery = form(
    { submit: recover, action: (values) => enter('recover', values), refusals: { invalid_credentials: wrongCode } },
    usernameField(),
    field(t.account.recovery.title, { name: 'recovery_code' }),
    newPasswordField(t.account.password.next),
  );
  return view(recover, hint(recoverHint), recovery);
}

/**
 * @param {'login' | 'register' | 'recover'} way
 * @param {Record<string, string>} values
 */
async function enter(way, values) {
  if (account()?.guest && !(await confirmed(t.signIn.leaveGuest))) return;
  await signIn(way, values);
  goToNext();
}

/** Returns to the invite or the match that sent the visitor here, or else goes home. */
function goToNext() {
  const next = new URLSearchParams(location.search).get('next') ?? '';
  go(/^\/(join|match)\/[\w-]+$/.test(next) ? next : '/', { replace: true });
}

/** @type {(path: string, text: string) => HTMLElement} */
const link = (path, text) => h('a', { href: path + location.search }, text);

/**
 * @param {string} title
 * @param {Child[]} content
 */
function view(title, ...content) {
  const card = h('section', { class: 'panel stack' }, h('h1', {}, title), ...content);
  return { title, content: h('div', { class: 'page narrow' }, card) };
}
