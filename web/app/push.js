/**
 * Subscribes this browser to Web Push, and registers the subscription as the login's device.
 *
 * @typedef {{accountId?: string, endpoint: string, language: string}} Registered What the server was last told.
 */
import { get, write } from '../api/client.js';
import { unlessCode } from '../api/http.js';
import { serverInfo } from '../api/server.js';
import { account } from '../api/session.js';
import { load, save } from '../lib/storage.js';
import { Topic } from '../lib/topic.js';
import { t } from '../text/push.js';
import { toast } from '../ui/toasts.js';
import { serviceWorker } from './worker.js';

/** @type {Topic<void>} */
export const pushChanged = new Topic();

/** @type {() => Registered | undefined} */
const registered = () => load('push');

const serverKey = async () => (await serverInfo()).web_push_key;

const isSupported = () => 'serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window;

/** @returns {Promise<keyof typeof t.push.states>} */
export async function pushState() {
  if (!isSecureContext) return 'insecure';
  if (!isSupported()) {
    // `standalone` is false in a tab of Safari, and true in an app on the Home Screen. A Mac has no touch screen.
    const isIosTab = 'standalone' in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;
    return isIosTab ? 'needsHomeScreen' : 'unsupported';
  }
  if (Notification.permission === 'denied') return 'denied';
  if (isWanted() && (await device())) return 'on';
  return (await serverKey()) ? 'off' : 'unsupported';
}

/** Call this straight from a tap, or Safari will not ask for the permission. */
export async function turnPushOn() {
  try {
    const permission = await Notification.requestPermission();
    if (permission === 'denied') toast(t.push.states.denied);
    if (permission !== 'granted') return;
    await register(await subscribe());
    toast(t.push.states.on);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    toast(t.push.failed);
  } finally {
    pushChanged.emit();
  }
}

export async function turnPushOff() {
  if (await device()) await write('DELETE', '/v1/me/device');
  await unsubscribe();
}

/**
 * Keeps the server's device in step with this browser. The push service may replace a subscription, and the player may
 * switch the language or sign out.
 */
export async function syncPush() {
  const before = registered();
  if (!before || !isSupported()) return;
  if (!isWanted()) return unsubscribe();
  const subscription = await subscribe();
  const isCurrent = subscription.endpoint === before.endpoint && before.language === t.code;
  if (isCurrent && (await briefWorker())) return;
  await register(subscription);
  pushChanged.emit();
}

function isWanted() {
  return Boolean(account()) && registered()?.accountId === account()?.id && Notification.permission === 'granted';
}

/** Returns the login's device, if that is a browser. */
async function device() {
  const found = await get('/v1/me/device').catch(unlessCode('not_found'));
  return found?.provider === 'webpush' ? found : undefined;
}

/** Gives the worker what it needs to renew the subscription by itself. Returns false if the server has no device. */
async function briefWorker() {
  const [found, worker, applicationServerKey] = await Promise.all([device(), serviceWorker(), serverKey()]);
  if (!found) return false;
  worker.active?.postMessage({ renewal_token: found.renewal_token, language: found.language, applicationServerKey });
  return true;
}

/** Returns the subscription that exists, if it is for the server's key. */
async function subscribe() {
  const [{ pushManager }, applicationServerKey] = await Promise.all([serviceWorker(), serverKey()]);
  const options = { userVisibleOnly: true, applicationServerKey };
  return pushManager.subscribe(options).catch(async (error) => {
    // A subscription is bound to its key for life, and a server with a new database has a new key.
    if (error.name !== 'InvalidStateError') throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
}

/** @param {PushSubscription} subscription */
async function register(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  const language = t.code;
  await write('PUT', '/v1/me/device', {
    provider: 'webpush',
    token: endpoint,
    p256dh: keys?.p256dh,
    auth: keys?.auth,
    language,
  });
  save('push', { accountId: account()?.id, endpoint, language });
  await briefWorker();
}

async function unsubscribe() {
  const worker = await serviceWorker();
  worker.active?.postMessage(null);
  await (await worker.pushManager.getSubscription())?.unsubscribe();
  // The next person to use this browser should not find the last one's notifications.
  for (const notification of await worker.getNotifications()) notification.close();
  save('push', undefined);
  pushChanged.emit();
}
