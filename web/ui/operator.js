/**
 * Links to what the operator has published. They open in a new tab, so that no match or form is left.
 *
 * @import {ServerInfo} from '../api/types.js'
 */
import { h } from '../lib/dom.js';
import { t } from '../text/about.js';

/** @type {(href: string, label: string) => HTMLElement} */
const outside = (href, label) => h('a', { href, target: '_blank', rel: 'noreferrer' }, label);

/** @param {ServerInfo} server */
export function contactLink({ contact }) {
  if (!contact) return undefined;
  const address = contact.replace(/^mailto:/, '');
  return outside(/^(https?|mailto):/i.test(contact) ? contact : `mailto:${contact}`, address);
}

/** Returns a line with the terms and the privacy policy, if there is either. @param {ServerInfo} server */
export function policyLinks({ terms_url, privacy_url }) {
  if (!terms_url && !privacy_url) return undefined;
  const terms = terms_url && outside(terms_url, t.about.terms);
  const privacy = privacy_url && outside(privacy_url, t.about.privacy);
  return h('p', {}, terms, terms && privacy && ' · ', privacy);
}
