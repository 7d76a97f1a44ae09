import { pause } from '../lib/time.js';
import { Problem, connected, isOutage } from './http.js';

/**
 * Tries a request up to six times while the server is unreachable or busy. The request must be safe to repeat.
 *
 * @template T
 * @param {() => Promise<T>} request
 */
export async function withRetries(request) {
  for (let failures = 0; ; failures++) {
    try {
      return await request();
    } catch (error) {
      if (!isOutage(error) || failures === 5) throw error;
      await backOff(error, failures);
    }
  }
}

/**
 * Repeats background work with exponential backoff, until it succeeds or `signal` aborts.
 *
 * @param {() => Promise<void>} work
 * @param {AbortSignal} signal
 */
export async function keepTrying(work, signal) {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      return await work();
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Problem)) throw error;
      if (isOutage(error)) connected.emit(false);
      await backOff(error, failures);
    }
  }
}

/**
 * @param {Problem} problem
 * @param {number} failures
 */
function backOff(problem, failures) {
  // The jitter keeps a restarted server's clients from all coming back at once.
  const growing = Math.min(400 * 2 ** failures, isOutage(problem) ? 4000 : 30_000) * (0.75 + Math.random() / 2);
  return pause(Math.max(growing, problem.retryAfter * 1000));
}
