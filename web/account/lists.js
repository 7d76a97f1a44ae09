/** @import {Login, PersonalToken, Player} from '../api/types.js' */
import { write } from '../api/client.js';
import { h } from '../lib/dom.js';
import { date } from '../text/format.js';
import { t } from '../text/language.js';
import { button, field, form } from '../ui/controls.js';
import { avatar, row } from '../ui/layout.js';
import { pagedList } from '../ui/paged-list.js';
import { section } from './section.js';
import { showOnce } from './secret.js';

/** Order matters: Edge's `User-Agent` also says Chrome and Safari, and Android's also says Linux. */
const BROWSERS = Object.entries({ Edg: 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' });
const SYSTEMS = ['Android', 'iPhone', 'iPad', 'Windows', 'Mac', 'Linux'];

export async function loginsSection() {
  const text = t.account.logins;
  const list = await removableList('/v1/me/logins', t.account.signOut, (/** @type {Login} */ login, remove) =>
    row({
      title: deviceName(login.user_agent ?? '') || text.unknown,
      detail: text.lastUsed(date(login.last_used_at)),
      end: login.current ? h('span', { class: 'tag' }, text.current) : remove,
    }),
  );
  return section(text, list.element);
}

export async function blocksSection() {
  const text = t.account.blocks;
  const list = await removableList('/v1/me/blocks', text.remove, (/** @type {Player} */ player, remove) =>
    row({ lead: avatar(player), title: player.username, end: remove }),
  );
  /** @param {Record<string, string>} values */
  const action = async ({ player }) => {
    await write('PUT', `/v1/me/blocks/${encodeURIComponent(player.trim() || '-')}`);
    await list.reload();
  };
  const refusals = { not_found: t.invalid.opponent, invalid_field: text.refused, forbidden: text.refused };
  return section(
    text,
    list.element,
    form({ submit: text.submit, action, refusals }, field(t.signIn.username, { name: 'player' })),
  );
}

export async function tokensSection() {
  const text = t.account.tokens;
  const list = await removableList('/v1/me/tokens', text.remove, (/** @type {PersonalToken} */ token, remove) =>
    row({ title: token.name, detail: date(token.created_at), end: remove }),
  );
  /** @param {Record<string, string>} values */
  const action = async (values) => {
    const { name, token } = await write('POST', '/v1/me/tokens', values);
    showOnce(name, token);
    await list.reload();
  };
  const add = form(
    { submit: text.submit, action, refusals: { limit_reached: text.full } },
    field(text.name, { name: 'name' }),
  );
  return section(text, list.element, add);
}

/**
 * @template {{id: string}} T
 * @param {string} path
 * @param {string} removeLabel
 * @param {(item: T, remove: HTMLElement) => HTMLElement} toRow
 */
export async function removableList(path, removeLabel, toRow) {
  /** @type {(item: T) => Promise<void>} */
  const remove = (item) => write('DELETE', `${path}/${item.id}`).then(list.reload);
  /** @param {T} item */
  const withButton = (item) =>
    toRow(
      item,
      button(removeLabel, () => remove(item)),
    );
  const list = await pagedList(path, {}, withButton, t.account.none);
  return list;
}

/** @param {string} agent */
function deviceName(agent) {
  const browser = BROWSERS.find(([token]) => agent.includes(token))?.[1];
  return browser ? [browser, SYSTEMS.find((system) => agent.includes(system))].filter(Boolean).join(' · ') : agent;
}
