/**
 * The table's way into its messages: a button that counts the unread ones, and a glimpse of each as it arrives.
 *
 * @import {Match, ServerInfo} from '../api/types.js'
 */
import { isBuiltIn } from '../api/match-facts.js';
import { keepTrying } from '../api/retry.js';
import { serverInfo } from '../api/server.js';
import { unreadChanged, unreadIn } from '../api/unread.js';
import { fill, h } from '../lib/dom.js';
import { currentPath, url } from '../lib/urls.js';
import { t } from '../text/table.js';
import { button } from '../ui/controls.js';
import { icon } from '../ui/icon.js';
import { onDemand } from '../ui/on-demand.js';
import { toast } from '../ui/toasts.js';

/** @type {Set<string>} The ids of the messages that this tab has shown a glimpse of. */
const glimpsed = new Set();

/**
 * @param {Match} match
 * @param {(opener: HTMLElement) => void} place Puts the button on the table. It is not called if nobody can write.
 * @param {AbortSignal} signal
 */
export function offerTalk(match, place, signal) {
  if (!match.you || match.players.some(isBuiltIn)) return;
  keepTrying(async () => {
    const server = await serverInfo();
    if (server.messages && !signal.aborted) await startTalk(match, server, place, signal);
  }, signal);
}

/**
 * @param {Match} match
 * @param {ServerInfo} server
 * @param {(opener: HTMLElement) => void} place
 * @param {AbortSignal} signal
 */
async function startTalk(match, server, place, signal) {
  const opener = button(icon('chat'), open, { class: 'talk', id: 'messages', title: t.table.messages });

  async function open() {
    const { openConversation } = await onDemand(import('./conversation.js'));
    if (!signal.aborted) openConversation(match, server);
  }

  function draw() {
    const unread = unreadIn(match);
    const [newest] = unread;
    fill(opener, icon('chat'), newest && h('b', {}, unread.length));
    opener.setAttribute('aria-label', newest ? t.common.unread(unread.length) : t.table.messages);
    if (!newest || glimpsed.has(newest.id) || document.hidden) return;
    glimpsed.add(newest.id);
    if (document.querySelector('.conversation')) return;
    const author = h('b', {}, match.players[newest.seat].username, ': ');
    toast(h('span', { class: 'glimpse' }, author, h('bdi', {}, newest.text)));
  }

  place(opener);
  // The inbox and a notification link straight to the messages, and a reload should not open them again.
  if (location.search === '?messages') {
    history.replaceState(history.state, '', url(currentPath()));
    await open();
  }
  draw();
  unreadChanged.listen(draw, signal);
  document.addEventListener('visibilitychange', draw, { signal });
}
