/** @import {Account} from '../api/types.js' */
import { blocksSection, loginsSection, tokensSection } from '../account/lists.js';
import { webhooksSection } from '../account/webhooks.js';
import { dataSection, nameSection, passwordSection, recoverySection, signOut } from '../account/settings.js';
import { fetchAccount } from '../api/client.js';
import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { t } from '../text/language.js';
import { button } from '../ui/controls.js';
import { actions, avatar, panel } from '../ui/layout.js';
import { signInScreen } from './sign-in.js';

export async function accountScreen() {
  if (!account()) return signInScreen();
  const [me, ...lists] = await Promise.all([
    fetchAccount(),
    loginsSection(),
    blocksSection(),
    tokensSection(),
    webhooksSection(),
  ]);
  const credentials = !me.guest && [nameSection(me), passwordSection(), recoverySection()];
  const content = h(
    'div',
    { class: 'page' },
    heading(me),
    me.guest && guestNotice(),
    h('div', { class: 'panel sections' }, credentials, lists, dataSection()),
  );
  return { title: t.nav.account, content };
}

/** @param {Account} me */
function heading(me) {
  const myPage = h('a', { class: 'button', href: `/player/${me.id}` }, t.account.myPage);
  return h(
    'header',
    { class: 'profile' },
    avatar(me),
    h('h1', {}, me.username),
    actions(myPage, button(t.account.signOut, signOut)),
  );
}

function guestNotice() {
  const { title, about, keep } = t.account.guest;
  return panel(
    title,
    h('p', {}, about),
    actions(
      h('a', { class: 'button primary', href: '/register' }, keep),
      h('a', { class: 'button', href: '/sign-in' }, t.signIn.haveAccount),
    ),
  );
}
