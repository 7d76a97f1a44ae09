import { absoluteUrl } from '../lib/urls.js';
import { t } from '../text/waiting.js';
import { button } from './controls.js';
import { copyBox } from './copy-box.js';
import { hint } from './layout.js';

const LOOPBACK = /^(localhost|127\..*|\[::1\])$/;

/** @param {string} address */
const isLocal = (address) => LOOPBACK.test(new URL(address).hostname);

/**
 * Shows a link that is meant for other people, with buttons that copy and share it.
 *
 * @param {string} address The link as the server gives it.
 * @param {string} path The same screen's path within the table.
 */
export function shareLink(address, path) {
  // Without PREFERENCE_PUBLIC_URL the server's link says `localhost`. This page's own address is then a better guess.
  const url = isLocal(address) ? absoluteUrl(path) : address;
  // `share` rejects when the player closes the share sheet, which is no error.
  const share = () => navigator.share({ url }).catch(() => {});
  return [
    copyBox(url),
    isLocal(url) && hint(t.waiting.localOnly),
    'share' in navigator && button(t.waiting.share, share, { class: 'button primary' }),
  ];
}
