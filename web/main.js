/** @import {View, Visit} from './screens/types.js' */
import { banChanged, currentBan } from './api/client.js';
import { isOutage, isUnauthorized } from './api/http.js';
import { accountSwitched, isOutsider, loginEnded } from './api/session.js';
import { startStream } from './api/stream.js';
import { forgetSeenCards } from './deal/notes.js';
import { byId, fill, h } from './lib/dom.js';
import { noteFormState } from './lib/form-state.js';
import { link, navigated, place } from './lib/navigation.js';
import { guardTaps } from './lib/taps.js';
import { currentPath } from './lib/urls.js';
import { loadScreen } from './routes.js';
import { drawShell } from './shell.js';
import { t } from './text/common.js';
import { languageChanged } from './text/language.js';
import { notice } from './ui/layout.js';
import { onDemand } from './ui/on-demand.js';
import { refusal } from './ui/refusal.js';

const RETRY_AFTER = 3000;

const main = byId('main');
let visit = new AbortController();

/** @type {Visit['memory']} */
let memory = {};

/** Shows the screen of the current address, from its top or from where the visitor left it. */
async function show() {
  const isFirst = !main.childElementCount;
  memory = {};
  if (!(await draw()) || isFirst) return;
  guardTaps(main);
  scrollTo(0, place().scrollY ?? 0);
  main.focus({ preventScroll: true });
}

/** Draws the same screen again, and keeps the visitor's place and what they have typed. */
async function redraw() {
  const restore = noteFormState(main);
  if (await draw()) restore();
}

/** Returns false if the visitor went elsewhere before the screen was ready. */
async function draw() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;

  main.setAttribute('aria-busy', 'true');
  main.inert = true;
  const { title, content } = await open(signal).catch((error) => errorView(error, signal));
  if (signal.aborted) return false;
  main.removeAttribute('aria-busy');
  main.inert = false;
  fill(main, content);
  drawShell(title);
  return true;
}

/** @param {AbortSignal} signal */
async function open(signal) {
  const { screen, id } = await onDemand(loadScreen(currentPath(), Boolean(currentBan())));
  try {
    if (currentPath() !== '/' || !isOutsider()) return await screen({ id, signal, memory });
  } catch (error) {
    if (!isUnauthorized(error) || !isOutsider()) throw error;
  }
  return (await onDemand(import('./screens/members.js'))).membersScreen();
}

/**
 * @param {unknown} error
 * @param {AbortSignal} signal
 * @returns {View}
 */
function errorView(error, signal) {
  if (signal.aborted) return notice(t.common.sorry);
  if (isOutage(error)) setTimeout(() => signal.aborted || redraw(), RETRY_AFTER);
  return notice(t.common.sorry, h('p', {}, refusal(error)), link('/', t.common.home, { class: 'button primary' }));
}

navigated.listen(show);
loginEnded.listen(show);
banChanged.listen(() => navigated.emit());
languageChanged.listen(redraw);
accountSwitched.listen(forgetSeenCards);
// When this tab signs in or out, the code that did so navigates by itself.
accountSwitched.listen((where) => where === 'elsewhere' && show());
// The browser would scroll back before the screen is there.
history.scrollRestoration = 'manual';
addEventListener('scroll', () => main.inert || (place().scrollY = scrollY));
startStream();
await show();
// The table works without the service worker, so a failure to load it is left for the next visit.
if ('serviceWorker' in navigator)
  import('./app/start.js').then(
    ({ startApp }) => startApp(),
    () => {},
  );
