import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { link, returningHere } from '../lib/navigation.js';
import { t } from '../text/waiting.js';
import { actions } from './layout.js';

/** Says why a guest or a visitor cannot go on, and offers both ways to an account. @param {string} why */
export function accountNeeded(why) {
  const register = account() ? t.common.keepAccount : t.waiting.register;
  return [
    h('p', {}, why),
    actions(
      link(returningHere('/sign-in'), t.common.signIn, { class: 'button primary' }),
      link(returningHere('/register'), register, { class: 'button' }),
    ),
  ];
}
