import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { link, returningHere } from '../lib/navigation.js';
import { t } from '../text/waiting.js';
import { actions } from './layout.js';

/**
 * Says why a guest or a visitor cannot go on, and offers both ways to an account. For a guest the first is to keep the
 * account, since signing in to another would give it up.
 *
 * @param {string} why
 */
export function accountNeeded(why) {
  const signIn = link(returningHere('/sign-in'), t.common.signIn, { class: 'button' });
  const label = account() ? t.common.keepAccount : t.waiting.register;
  const register = link(returningHere('/register'), label, { class: 'button' });
  const ways = account() ? [register, signIn] : [signIn, register];
  ways[0].classList.add('primary');
  return [h('p', {}, why), actions(ways)];
}
