/**
 * @import {Problem} from '../api/http.js'
 * @import {Visit} from './types.js'
 */
import { signOut } from '../account/sign-out.js';
import { currentBan, get } from '../api/client.js';
import { keepTrying } from '../api/retry.js';
import { serverInfo } from '../api/server.js';
import { h } from '../lib/dom.js';
import { t } from '../text/about.js';
import { button } from '../ui/controls.js';
import { hint, notice } from '../ui/layout.js';
import { contactLink, policyLinks } from '../ui/operator.js';
import { banTerms } from '../ui/refusal.js';

/** @param {Visit} visit */
export async function bannedScreen({ signal }) {
  const terms = banTerms(/** @type {Problem} */ (currentBan()));
  const server = await serverInfo();
  const contact = contactLink(server);
  // The first request that succeeds takes this screen down.
  keepTrying(() => get('/v1/me'), signal);
  return notice(
    t.refusals.account_banned,
    terms.map((line) => h('p', {}, line)),
    hint(t.about.yourData),
    contact && h('p', {}, t.about.contact, ': ', contact),
    policyLinks(server),
    button(t.common.signOut, signOut),
  );
}
