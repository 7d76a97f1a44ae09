/** @import {Page, Webhook} from '../api/types.js' */
import { get, write } from '../api/client.js';
import { pause } from '../lib/time.js';
import { date } from '../text/format.js';
import { t } from '../text/language.js';
import { button, field, form, select } from '../ui/controls.js';
import { row } from '../ui/layout.js';
import { toast } from '../ui/toasts.js';
import { section } from './section.js';
import { removableList } from './lists.js';
import { showOnce } from './secret.js';

const PATH = '/v1/me/webhooks';
/** @type {Record<string, string>} */
const FORMATS = { standard: 'Standard Webhooks', discord: 'Discord', slack: 'Slack' };
/** How long to wait for a test's outcome. The server gives a delivery 15 seconds. */
const TEST_SECONDS = 20;

export async function webhooksSection() {
  const text = t.account.webhooks;
  const list = await removableList(PATH, text.remove, (/** @type {Webhook} */ hook, remove) => {
    const test = async () => {
      await write('POST', `${PATH}/${hook.id}/test`);
      toast(text.testSent);
      await nextAttempt(hook);
      await list.reload();
    };
    const detail = `${FORMATS[hook.format] ?? hook.format} · ${state(hook)}`;
    return row({ title: hook.url, detail, end: [button(text.test, test), remove] });
  });

  /** @param {Record<string, string>} values */
  const action = async (values) => {
    const { format, secret } = await write('POST', PATH, values);
    add.reset();
    if (format === 'standard') showOnce(text.secret, secret);
    await list.reload();
  };
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => {
    const chat = /\/\/(?:\w+\.)?(discord|slack)(?:app)?\.com\//.exec(target.value);
    if (chat) add.format.value = chat[1];
  };
  const add = /** @type {HTMLFormElement} */ (
    form(
      { submit: text.submit, action, refusals: { limit_reached: text.full } },
      field(text.url, { name: 'url', type: 'url', placeholder: 'https://', oninput }),
      select(text.format, 'format', Object.entries(FORMATS)),
    )
  );
  return section(text, list.element, add);
}

/** @param {Webhook} hook */
async function nextAttempt({ id, last_attempt_at }) {
  for (let second = 0; second < TEST_SECONDS; second++) {
    await pause(1000);
    /** @type {Page<Webhook>} */
    const { items } = await get(PATH);
    if (!items.some((hook) => hook.id === id && hook.last_attempt_at === last_attempt_at)) return;
  }
}

/** @param {Webhook} hook */
function state({ enabled, last_error, last_attempt_at }) {
  const text = t.account.webhooks;
  if (!enabled) return text.disabled;
  if (last_error) return text.failing(last_error);
  return last_attempt_at ? text.delivered(date(last_attempt_at)) : text.unused;
}
