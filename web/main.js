/** @import {Screen, View} from './screens/types.js' */
import { startStream } from './api/stream.js';
import { Problem, isOutage, throwOffline, send } from './api/http.js';
import { accountSwitched, forgetSession, loginEnded } from './api/session.js';
import { fill, h, byId } from './lib/dom.js';
import { navigated } from './lib/navigation.js';
import { drawShell } from './shell.js';
import { refusal } from './text/format.js';
import { t } from './text/language.js';
import { button } from './ui/controls.js';

/**
 * The screen for each path, loaded when it is first shown. `*` stands for an id. The server answers each of these paths
 * with `index.html`.
 *
 * @type {Record<string, () => Promise<Screen>>}
 */
const SCREENS = {
  '': async () => (await import('./screens/home.js')).homeScreen,
  lobby: async () => (await import('./screens/lobby.js')).lobbyScreen,
  leaderboard: async () => (await import('./screens/leaderboard.js')).leaderboardScreen,
  rules: async () => (await import('./screens/rules.js')).rulesScreen,
  account: async () => (await import('./screens/account.js')).accountScreen,
  'sign-in': async () => (await import('./screens/sign-in.js')).signInScreen,
  register: async () => (await import('./screens/sign-in.js')).registerScreen,
  recover: async () => (await import('./screens/sign-in.js')).recoverScreen,
  'join/*': async () => (await import('./screens/match.js')).inviteScreen,
  'match/*': async () => (await import('./screens/match.js')).matchScreen,
  'match/*/review': async () => (await import('./screens/review.js')).reviewScreen,
  'player/*': async () => (await import('./screens/player.js')).playerScreen,
};

const RETRY_AFTER = 3000;

let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const main = byId('main');
  const isFirst = !main.childElementCount;

  main.setAttribute('aria-busy', 'true');
  const { title, content } = await open(signal).catch((error) => errorView(error, signal));
  if (signal.aborted) return;
  main.removeAttribute('aria-busy');
  fill(main, content);
  drawShell(title);
  if (isFirst) return;
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

/** @param {AbortSignal} signal */
async function open(signal) {
  const [section = '', id, ...rest] = location.pathname.split('/').filter(Boolean);
  const load = SCREENS[id ? [section, '*', ...rest].join('/') : section];
  if (!load) throw new Problem('not_found');
  const screen = await load().catch(recoverFromFailedImport);
  return screen({ id, signal });
}

/** A browser caches a failed import until the page reloads, so this reloads it once the server answers again. */
async function recoverFromFailedImport() {
  await send('GET', '/healthz');
  // If the first screen after a load fails too, reloading again would loop forever.
  if (byId('main').childElementCount) location.reload();
  return throwOffline();
}

/**
 * @param {unknown} error
 * @param {AbortSignal} signal
 * @returns {View}
 */
function errorView(error, signal) {
  if (isOutage(error)) setTimeout(() => signal.aborted || show(), RETRY_AFTER);
  const isBanned = error instanceof Problem && error.code === 'account_banned';
  const signOut = () => {
    forgetSession();
    show();
  };
  const card = h(
    'section',
    { class: 'panel stack' },
    h('h1', {}, t.common.sorry),
    h('p', {}, refusal(error)),
    h('a', { class: 'button primary', href: '/' }, t.common.home),
    isBanned && button(t.account.signOut, signOut),
  );
  return { title: t.common.sorry, content: h('div', { class: 'page narrow' }, card) };
}

navigated.listen(show);
loginEnded.listen(show);
// When this tab signs in or out, the code that did so navigates by itself.
accountSwitched.listen((where) => where === 'elsewhere' && show());
startStream();
show();
