/** Starts what makes the table an app: the service worker, the icon's badge and the upkeep of notifications. */
import { Problem } from '../api/http.js';
import { accountSwitched } from '../api/session.js';
import { matchesChanged, myTurns } from '../api/store.js';
import { streamOpened } from '../api/stream.js';
import { navigated } from '../lib/navigation.js';
import { load } from '../lib/storage.js';
import { currentPath } from '../lib/urls.js';
import { languageChanged } from '../text/language.js';
import { serviceWorker } from './worker.js';

export function startApp() {
  const updateBadge = inBackground(async () => navigator.setAppBadge?.(myTurns().length));
  const syncPush = inBackground(async () => load('push') && (await import('./push.js')).syncPush());
  const tidy = inBackground(closeNotificationInView);

  matchesChanged.listen(updateBadge);
  streamOpened.listen(updateBadge);
  accountSwitched.listen(syncPush);
  languageChanged.listen(syncPush);
  navigated.listen(tidy);
  matchesChanged.listen(tidy);
  document.addEventListener('visibilitychange', tidy);
  inBackground(serviceWorker)();
  updateBadge();
  syncPush();
  tidy();
}

/** A notification's tag ends with the id of its match or league. */
async function closeNotificationInView() {
  const id = /^\/(?:match|league)\/([^/]+)/.exec(currentPath())?.[1];
  if (!id || document.hidden || !('Notification' in window)) return;
  const shown = await (await serviceWorker()).getNotifications();
  for (const notification of shown) if (notification.tag.endsWith(id)) notification.close();
}

/**
 * The table works without all this, and a browser may refuse any of it, in a private window for example. So a refusal
 * or a failed fetch, which is a `TypeError`, is left for the next visit.
 *
 * @param {() => Promise<unknown>} work
 */
function inBackground(work) {
  return () =>
    work().catch((error) => {
      if (![DOMException, TypeError, Problem].some((kind) => error instanceof kind)) throw error;
    });
}
