/** Adding an email address, and the account page's section about it. */
import { fetchAccount, get, write } from '../api/client.js';
import { emailIsOn, fetchEmail } from '../api/email.js';
import { Problem } from '../api/http.js';
import { account } from '../api/session.js';
import { h } from '../lib/dom.js';
import { link, returningHere } from '../lib/navigation.js';
import { t } from '../text/email.js';
import { button, checkbox, runOnce } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { actions } from '../ui/layout.js';
import { liveView } from '../ui/live-view.js';
import { refusal } from '../ui/refusal.js';
import { toast } from '../ui/toasts.js';
import { codeSteps } from './email-code.js';
import { withProof } from './proof.js';
import { section } from './section.js';
import { preferredZone } from './time-zone.js';
import { unlessDone } from './unless-done.js';

/** @param {() => unknown} onVerified */
export function addingSteps(onVerified) {
  return codeSteps({
    purpose: 'add',
    ask: (address, goOn) =>
      withProof(
        (password) => write('PUT', '/v1/me/email', { address, language: t.code, password }).then(goOn),
        t.email.askRefusals,
      ),
    async confirm(address, code) {
      const verifying = write('POST', '/v1/me/email/verify', { code });
      await unlessDone({ address, code }, verifying, ['invalid_credentials'], async () => {
        const now = await fetchEmail();
        if (!now || now.address !== address || now.refused_at) throw new Problem('not_found');
        return now;
      });
      await fetchAccount();
      // The address works without this.
      await offerTimeZone().catch(() => {});
      toast(t.email.added);
      return onVerified();
    },
  });
}

async function offerTimeZone() {
  const settings = await get('/v1/me/settings');
  const time_zone = preferredZone(settings);
  if (time_zone !== settings.time_zone) await write('PATCH', '/v1/me/settings', { time_zone });
}

/** @param {AbortSignal} signal */
export async function emailSection(signal) {
  if (account()?.guest || !(await emailIsOn())) return undefined;
  const text = t.email;

  async function load() {
    const [email, { email_notices }] = await Promise.all([fetchEmail(), get('/v1/me/settings')]);
    return { email, isSubscribed: email_notices, hasPassword: account()?.has_password };
  }

  /** @param {Awaited<ReturnType<typeof load>>} state */
  function draw({ email, isSubscribed, hasPassword }) {
    const edit = (/** @type {string} */ label) =>
      link(returningHere('/email'), label, { class: 'button', id: 'edit-email' });
    if (!email) return edit(text.add);
    return [
      h('p', { class: 'address' }, h('strong', {}, email.address)),
      email.refused_at && h('p', { class: 'refusal' }, text.refused),
      checkbox(text.digests, { id: 'email-notices', checked: isSubscribed, onchange: subscribe }, text.digestsHint),
      actions(edit(text.change), button(text.remove.yes, remove, { id: 'remove-email' })),
      hasPassword && link(returningHere('/recover'), t.signIn.forgot),
    ];
  }

  const view = section(text, (await liveView(load, draw, { signal })).element);
  if (view.querySelector('.refusal')) view.setAttribute('open', '');
  return view;
}

/** @param {Event} event */
function subscribe({ target }) {
  if (!(target instanceof HTMLInputElement)) return;
  const email_notices = target.checked;
  runOnce(target, async () => {
    let saved = !email_notices;
    try {
      saved = (await write('PATCH', '/v1/me/settings', { email_notices })).email_notices;
    } finally {
      target.checked = saved;
    }
  });
}

async function remove() {
  if (!(await confirmed(t.email.remove))) return;
  await write('DELETE', '/v1/me/email').catch((error) => toast(refusal(error, { last_sign_in: t.email.onlyWay })));
}
