/** These are in seconds, as the API's durations are. */
export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;

/** How far the server's clock is ahead of this device's, in milliseconds. */
let skew = 0;

/** Returns the time by the server's clock. Deadlines go by that clock, and the device's may be wrong. */
export function serverNow() {
  return Date.now() + skew;
}

/** @param {string | null} date An answer's `Date` header. */
export function setServerTime(date) {
  // The header has whole seconds only. Smaller differences are ignored, or countdowns would jump back and forth.
  const reading = Date.parse(date ?? '') + 500 - Date.now();
  if (Math.abs(reading - skew) > 1000) skew = reading;
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal] Ends the pause early.
 * @returns {Promise<void>}
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener('abort', () => resolve());
  });
}
