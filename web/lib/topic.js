/**
 * A publish and subscribe topic within one tab.
 *
 * @template T
 */
export class Topic {
  /** @type {Set<(message: T) => void>} */
  #listeners = new Set();

  /**
   * @param {(message: T) => void} listener
   * @param {AbortSignal} [until] Unsubscribes the listener when it aborts.
   */
  listen(listener, until) {
    if (until?.aborted) return;
    this.#listeners.add(listener);
    until?.addEventListener('abort', () => this.#listeners.delete(listener));
  }

  /** @param {T} message */
  emit(message) {
    for (const listener of [...this.#listeners]) listener(message);
  }
}
