/**
 * Reads `/v1/me/stream`, the server-sent events about the account's matches and messages. A browser opens at most six
 * HTTP/1.1 connections to a host over all its tabs, so the tabs elect a leader: the tab that was shown last holds the
 * only stream, and forwards its events to the others.
 *
 * @import {Match} from './types.js'
 * @typedef {{type: 'opened' | 'alive' | 'current'} | {type: 'match', json: string} | {type: 'claim', at: number}
 *   | {type: 'vacancy' | 'lost' | 'written'}} Message
 */
import { scoped } from '../lib/storage.js';
import { pause } from '../lib/time.js';
import { Topic } from '../lib/topic.js';
import { request } from './client.js';
import { connected, isBan, parseAnswer, throwOffline } from './http.js';
import { keepTrying } from './retry.js';
import { account, accountOnScreen, accountSwitched } from './session.js';

/** The server writes every 15 seconds. A longer silence means a dead connection, a frozen tab or a sleeping device. */
const LONGEST_SILENCE = 35_000;

/** A stream counts as working for this long after a whole event or comment has come through it. */
const PROOF_LASTS = 18_000;
const POLL_INTERVAL = 5000;

/** @type {Topic<void>} Fires every few seconds while the stream is not known to work, as behind a proxy that buffers. */
export const pollDue = new Topic();

/** @type {Topic<void>} Fires when a new stream opens. Changes since the last one may have been missed. */
export const streamOpened = new Topic();

/** @type {Topic<Match>} */
export const matchStreamed = new Topic();

/** @type {Topic<void>} Fires when the player has written or received a message, or one was taken down. */
export const messageStreamed = new Topic();

const tabs = new BroadcastChannel(scoped('feed'));
let heardAt = 0;
let pollAt = 0;

/** @type {{at: number, stream: AbortController} | undefined} Set while this tab is the leader. */
let leadership;

export function startStream() {
  tabs.onmessage = ({ data }) => data.accountId === accountOnScreen() && handle(data.message);
  accountSwitched.listen(takeLead);
  addEventListener('online', takeLead);
  document.addEventListener('visibilitychange', () => document.hidden || takeLead());
  addEventListener('pagehide', () => {
    if (leadership) tellOtherTabs({ type: 'vacancy' });
    release();
  });
  setInterval(() => Date.now() - heardAt > LONGEST_SILENCE && takeLead(), 2000);
  setInterval(pollIfDue, 500);
  takeLead();
}

function pollIfDue() {
  if (Date.now() < pollAt || document.hidden || !account()) return;
  pollAt = Date.now() + POLL_INTERVAL;
  pollDue.emit();
}

async function takeLead() {
  release();
  heardAt = Date.now();
  pollAt = heardAt + POLL_INTERVAL / 2;
  if (!account()) return;

  // When two tabs claim the lead at once, the later claim wins. The random fraction breaks a tie.
  leadership = { at: Date.now() + Math.random(), stream: new AbortController() };
  tellOtherTabs({ type: 'claim', at: leadership.at });
  const { signal } = leadership.stream;
  while (!signal.aborted) {
    await keepTrying(() => read(signal), signal);
    await pause(500);
  }
}

function release() {
  leadership?.stream.abort();
  leadership = undefined;
}

/**
 * Reads one stream to its end. `EventSource` would do this, but it cannot send a token.
 *
 * @param {AbortSignal} signal
 */
async function read(signal) {
  // `open: false` skips the opening snapshot. The store fetches the open matches as a list, which is compressed.
  const query = /** @type {const} */ ({ include: 'messages', open: false });
  const opening = request('GET', '/v1/me/stream', { query, signal, timeout: 0 });
  const { body } = await opening.catch((error) => {
    if (!signal.aborted && !isBan(error)) tellAllTabs({ type: 'lost' });
    throw error;
  });
  const reader = (body ?? throwOffline()).pipeThrough(new TextDecoderStream()).getReader();
  tellAllTabs({ type: 'opened' });

  let partialLine = '';
  let event = '';
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined || signal.aborted) return;
    const lines = (partialLine + value).split('\n');
    partialLine = lines.pop() ?? '';
    // A proxy that passes on only full buffers cuts them anywhere.
    tellAllTabs({ type: value.endsWith('\n\n') ? 'current' : 'alive' });
    for (const line of lines) {
      if (line.startsWith('event:')) event = line.slice('event:'.length).trim();
      if (!line.startsWith('data:')) continue;
      if (event === 'match') tellAllTabs({ type: 'match', json: line.slice('data:'.length) });
      if (event.startsWith('message')) tellAllTabs({ type: 'written' });
    }
  }
}

/** @param {Message} message */
function tellAllTabs(message) {
  tellOtherTabs(message);
  handle(message);
}

/**
 * A stream belongs to the account on screen, and ends when that changes. The stored login may be another's already.
 *
 * @param {Message} message
 */
function tellOtherTabs(message) {
  tabs.postMessage({ accountId: accountOnScreen(), message });
}

/** @param {Message} message */
function handle(message) {
  heardAt = Date.now();
  if (message.type === 'match') matchStreamed.emit(parseAnswer(message.json));
  else if (message.type === 'current') pollAt = heardAt + PROOF_LASTS;
  else if (message.type === 'written') messageStreamed.emit();
  else if (message.type === 'opened') streamOpened.emit();
  else if (message.type === 'lost') connected.emit(false);
  else if (message.type === 'vacancy') takeLead();
  else if (message.type === 'claim' && leadership && leadership.at < message.at) release();
}
