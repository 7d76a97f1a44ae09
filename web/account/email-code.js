/** The forms that ask for an email address and then for the code that was mailed to it, and signing in with them. */
import { authenticate } from '../api/session.js';
import { h } from '../lib/dom.js';
import { fillGuarded } from '../lib/taps.js';
import { t } from '../text/email.js';
import { button } from '../ui/controls.js';
import { field, form } from '../ui/form.js';
import { hint } from '../ui/layout.js';
import { switchAccount } from './sign-out.js';

/**
 * @typedef {object} Steps
 * @property {'signIn' | 'add'} purpose
 * @property {(address: string, goOn: () => void) => Promise<unknown>} ask Has a code mailed, and then calls `goOn`.
 * @property {(address: string, code: string) => Promise<unknown>} confirm
 * @property {string} [address] The one to offer.
 */

/**
 * A phone may reload the page while its owner is reading the mail, so the step is kept in the browser's history.
 *
 * @param {Steps} steps
 */
export function codeSteps({ purpose, ask, confirm, address = '' }) {
  const element = h('div', { class: 'stack', id: `email-${purpose}` });
  const text = t.email;
  const key = `mailed-${purpose}`;
  const remember = (/** @type {string | undefined} */ to) => history.replaceState({ ...history.state, [key]: to }, '');

  /** @param {string} value */
  function askForAddress(value) {
    remember(undefined);
    /** @param {Record<string, string>} values */
    const action = ({ address: typed }) =>
      ask(typed, () => {
        askForCode(typed.trim());
        element.querySelector('input')?.focus();
      });
    // A field of the type `email` would turn an international domain into Punycode.
    const input = field(text.address, { name: 'address', inputmode: 'email', autocomplete: 'email', value });
    fillGuarded(element, form({ submit: text.send, action, refusals: text.askRefusals }, input));
  }

  /** @param {string} to */
  function askForCode(to) {
    remember(to);
    /** @param {Record<string, string>} values */
    const action = async ({ code }) => {
      if ((await confirm(to, code)) !== false) remember(undefined);
    };
    const input = field(text.code, { name: 'code', inputmode: 'numeric', autocomplete: 'one-time-code' });
    const refusals = { ...text.codeRefusals, rate_limited: text.tooManyCodes[purpose] };
    fillGuarded(
      element,
      h('p', { role: 'status', class: 'address' }, text.sent[purpose](to)),
      form({ submit: text.confirm[purpose], action, refusals }, input),
      hint(text.noMail),
      button(text.again, () => askForAddress(to)),
    );
  }

  const mailedTo = history.state?.[key];
  if (mailedTo) askForCode(mailedTo);
  else askForAddress(address);
  return element;
}

/**
 * Returns false if a guest chose to stay.
 *
 * @param {string} address
 * @param {string} code
 */
export function signInByEmail(address, code) {
  return switchAccount(() => authenticate('/v1/auth/email/verify', { address, code }));
}

/**
 * @param {() => unknown} onSignedIn
 * @param {string} [address]
 */
export function signInSteps(onSignedIn, address) {
  return codeSteps({
    purpose: 'signIn',
    address,
    ask: (to, goOn) => authenticate('/v1/auth/email', { address: to }).then(goOn),
    async confirm(to, code) {
      if (!(await signInByEmail(to, code))) return false;
      return onSignedIn();
    },
  });
}
