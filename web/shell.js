/** The frame around every screen: the navigation, the count of matches on the player's turn, and the offline notice. */
import { connected } from './api/http.js';
import { matchesChanged, myTurns } from './api/store.js';
import { account, loginEnded } from './api/session.js';
import { fill, h, byId } from './lib/dom.js';
import { navigated } from './lib/navigation.js';
import { otherLanguage, switchLanguage, t } from './text/language.js';
import { button } from './ui/controls.js';
import { icon } from './ui/icon.js';
import { toast } from './ui/toasts.js';

const turns = h('div', { class: 'turns' });
let screenTitle = '';

/** @param {string} title */
export function drawShell(title) {
  screenTitle = title;
  document.documentElement.lang = t.code;
  const links = [
    ['/', 'cards', t.nav.play],
    ['/lobby', 'people', t.lobby.title],
    ['/leaderboard', 'trophy', t.nav.leaders],
    ['/rules', 'book', t.nav.rules],
    ['/account', 'person', account() ? t.nav.account : t.signIn.title],
  ].map(([href, name, label]) =>
    h('a', { href, id: `nav-${name}`, 'aria-current': href === location.pathname && 'page' }, icon(name), label),
  );
  fill(
    byId('bar'),
    h('a', { class: 'brand', href: '/' }, h('img', { src: '/web/images/logo.svg', alt: '' }), t.name),
    h('nav', {}, links),
    turns,
    languageButton(),
  );
  drawTurns();
}

function languageButton() {
  const { code, name } = otherLanguage();
  const change = async () => {
    await switchLanguage();
    navigated.emit();
  };
  const label = [code.toUpperCase(), h('span', { class: 'visually-hidden' }, `: ${name}`)];
  return button(label, change, { class: 'icon-button', lang: code, title: name });
}

function drawTurns() {
  const waiting = myTurns();
  document.title = `${waiting.length ? `(${waiting.length}) ` : ''}${screenTitle} · ${t.name}`;
  const elsewhere = waiting.map(({ id }) => `/match/${id}`).filter((path) => path !== location.pathname);
  const [href] = elsewhere;
  fill(turns, href && h('a', { href, id: 'turns' }, t.home.yourTurn, ' ', h('b', {}, elsewhere.length)));
}

matchesChanged.listen(drawTurns);
loginEnded.listen(() => toast(t.refusals.unauthenticated));
connected.listen((isConnected) => {
  const text = isConnected ? '' : t.common.reconnecting;
  if (byId('connection').textContent !== text) byId('connection').textContent = text;
});
