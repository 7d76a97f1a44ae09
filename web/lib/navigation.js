import { Topic } from './topic.js';

/** @type {Topic<void>} Fires when the address has changed, or when its screen must be drawn again. */
export const navigated = new Topic();

/**
 * @param {string} path
 * @param {{replace?: boolean}} [options]
 */
export function go(path, { replace = path === location.pathname } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', path);
  navigated.emit();
}

/** @param {{id: string}} match */
export function goToMatch(match) {
  go(`/match/${match.id}`);
}

addEventListener('popstate', () => navigated.emit());

addEventListener('click', (event) => {
  const link = event.target instanceof Element && event.target.closest('a[href^="/"]:not([target])');
  if (!link || event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute('href') ?? '/');
});
