/**
 * Which screen each path shows. A screen's code, texts and styles are loaded when it is first shown, so a new screen
 * adds only its line here to a first visit.
 *
 * @import {Screen} from './screens/types.js'
 */
import { h } from './lib/dom.js';
import { url } from './lib/urls.js';

/**
 * `*` stands for an id. The server answers these paths with `index.html`, and others with the same page and a 404.
 *
 * @type {Record<string, {load: () => Promise<Screen>, styles?: string[]}>}
 */
const ROUTES = {
  '': { load: async () => (await import('./screens/home.js')).homeScreen, styles: ['cards', 'home'] },
  lobby: { load: async () => (await import('./screens/lobby.js')).lobbyScreen },
  leaderboard: { load: async () => (await import('./screens/leaderboard.js')).leaderboardScreen, styles: ['players'] },
  rules: { load: async () => (await import('./screens/rules.js')).rulesScreen, styles: ['cards', 'rules'] },
  account: { load: async () => (await import('./screens/account.js')).accountScreen, styles: ['players', 'account'] },
  vacation: { load: async () => (await import('./screens/vacation.js')).vacationScreen },
  'sign-in': { load: async () => (await import('./screens/sign-in.js')).signInScreen },
  register: { load: async () => (await import('./screens/sign-in.js')).registerScreen },
  recover: { load: async () => (await import('./screens/recover.js')).recoverScreen },
  'join/*': { load: async () => (await import('./screens/invite.js')).inviteScreen, styles: ['cards'] },
  'match/*': {
    load: async () => (await import('./screens/match.js')).matchScreen,
    styles: ['cards', 'table', 'plans'],
  },
  'match/*/review': {
    load: async () => (await import('./screens/review.js')).reviewScreen,
    styles: ['cards', 'table', 'review'],
  },
  'player/*': { load: async () => (await import('./screens/player.js')).playerScreen, styles: ['players'] },
};

/** @type {(typeof ROUTES)[string]} */
const NOT_FOUND = { load: async () => (await import('./screens/not-found.js')).notFoundScreen };

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** @param {string} name A file in `styles/`, without its extension. */
function loadStyles(name) {
  const loading =
    sheets.get(name) ??
    new Promise((onload, onerror) => {
      document.head.append(h('link', { rel: 'stylesheet', href: url(`/web/styles/${name}.css`), onload, onerror }));
    });
  sheets.set(name, loading);
  return loading;
}

/** @param {string} path */
export async function loadScreen(path) {
  const [section = '', id, ...rest] = path.split('/').filter(Boolean);
  const pattern = id ? [section, '*', ...rest].join('/') : section;
  const { load, styles = [] } = Object.hasOwn(ROUTES, pattern) ? ROUTES[pattern] : NOT_FOUND;
  const [screen] = await Promise.all([load(), ...styles.map(loadStyles)]);
  return { screen, id };
}
