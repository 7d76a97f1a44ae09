/** Registers the service worker. A browser has one only on HTTPS or `localhost`. */
import { url } from '../lib/urls.js';

/** @type {Promise<ServiceWorkerRegistration> | undefined} */
let registering;

/** Resolves once the worker is active. */
export function serviceWorker() {
  registering ??= register().catch((error) => {
    registering = undefined;
    throw error;
  });
  return registering;
}

// The Content-Security-Policy demands a Trusted Type for a script's URL. This policy can give no other URL.
const script = url('/service-worker.js');
const { trustedTypes } = /** @type {any} */ (window);
const policy = trustedTypes?.createPolicy('service-worker', { createScriptURL: () => script });

async function register() {
  await navigator.serviceWorker.register(policy?.createScriptURL('') ?? script);
  return navigator.serviceWorker.ready;
}
