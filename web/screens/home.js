/**
 * @import {Match, Page} from '../api/types.js'
 * @import {IconName} from '../ui/icon.js'
 * @import {Visit} from './types.js'
 */
import { get } from '../api/client.js';
import { liveQuery } from '../api/live-query.js';
import { isMyTurn, isSlow } from '../api/match-facts.js';
import { fetchMatch } from '../api/matches.js';
import { keepTrying } from '../api/retry.js';
import { createMatch } from '../api/seats.js';
import { account } from '../api/session.js';
import {
  isChallengeToMe,
  markRefusalSeen,
  matchesChanged,
  myMatches,
  openMatches,
  unseenRefusals,
} from '../api/store.js';
import { allUnread, unreadChanged, unreadIn } from '../api/unread.js';
import { lastWatched, markWatched } from '../api/visits.js';
import { h } from '../lib/dom.js';
import { go, goToMatch } from '../lib/navigation.js';
import { load, save } from '../lib/storage.js';
import { useStyles } from '../lib/styles.js';
import { fillGuarded } from '../lib/taps.js';
import { DAY, serverNow } from '../lib/time.js';
import { createFan } from '../table/fan.js';
import { t } from '../text/home.js';
import { button, segments } from '../ui/controls.js';
import { matchClock } from '../ui/countdown.js';
import { icon } from '../ui/icon.js';
import { aboutLink, panel } from '../ui/layout.js';
import { matchRow } from '../ui/match-row.js';
import { onDemand } from '../ui/on-demand.js';
import { ownNotices } from '../ui/own-notices.js';
import { rowList } from '../ui/rows.js';

useStyles('home');

/** A result is news for this many milliseconds. */
const NEWS_AGE = 14 * DAY * 1000;
const MOST_NEWS = 20;
const MOST_FINISHED = 3;

/** @param {Visit} visit */
export function homeScreen({ signal }) {
  const own = h('div', { class: 'group' });
  const urgent = h('div', { class: 'group' });
  const others = h('div', { class: 'group' });
  /** @type {Match[]} */
  let finished = [];

  function draw() {
    const open = openMatches();
    const isRead = (/** @type {Match} */ match) => !unreadIn(match).length;
    const written = myMatches().filter((match) => !isRead(match) && !isMyTurn(match));
    const waiting = open.filter((match) => isRead(match) && !isMyTurn(match) && !isChallengeToMe(match));
    const news = finished.filter((match) => isRead(match) && isNews(match));
    const seen = finished.filter((match) => isRead(match) && !isNews(match)).slice(0, MOST_FINISHED);
    fillGuarded(
      urgent,
      list(t.alerts.yourTurn, open.filter(isMyTurn), matchClock),
      list(t.home.challenges, open.filter(isChallengeToMe), matchClock),
      list(t.home.messages, written, matchClock),
      newsPanel(news),
      list(t.alerts.notAccepted, unseenRefusals(), dismissButton),
    );
    fillGuarded(others, list(t.home.theirTurn, waiting, matchClock), list(t.home.finished, seen));
  }

  /** @param {Match[]} news */
  function newsPanel(news) {
    const dismiss = () => {
      news.forEach(markWatched);
      draw();
    };
    const element = list(t.home.ended, news);
    if (element) element.append(button(t.home.dismiss, dismiss, { id: 'dismiss-results' }));
    return element;
  }

  /** The screen does not wait for this list, so that it also shows offline. */
  async function followFinished() {
    /** @type {() => Promise<Page<Match>>} */
    const fetchFinished = () => get('/v1/matches', { player: 'me', limit: MOST_NEWS });
    /** @param {Page<Match>} page */
    const show = (page) => {
      finished = page.items;
      draw();
    };
    await liveQuery(fetchFinished, show, { signal });
  }

  function followUnread() {
    draw();
    keepTrying(fetchMatchesWithUnread, signal);
  }

  followUnread();
  unreadChanged.listen(followUnread, signal);
  matchesChanged.listen(draw, signal);
  if (account()) {
    keepTrying(followFinished, signal);
    keepTrying(async () => fillGuarded(own, (await ownNotices(signal)).element), signal);
  }
  const content = h('div', { class: 'page home' }, own, urgent, hero(), waysToPlay(), others, aboutLink());
  return { title: t.nav.play, content };
}

/** A message may be about a match that has ended, which the stream does not bring. */
async function fetchMatchesWithUnread() {
  const missing = new Set(allUnread().map(({ match_id }) => match_id));
  for (const { id } of myMatches()) missing.delete(id);
  for (const id of missing) await fetchMatch(id);
}

/**
 * @param {string} title
 * @param {Match[]} matches
 * @param {(match: Match) => Element | undefined} [end] Draws the end of each row.
 */
function list(title, matches, end) {
  const rows = matches.map((match) => matchRow(match, account()?.id, end?.(match)));
  return rows.length > 0 && panel(title, rowList(rows));
}

/**
 * Tells whether a match ended lately without the player, as far as this browser knows. A match for one sitting counts
 * only if it was begun here.
 *
 * @param {Match} match
 */
function isNews(match) {
  const { result, players, version, updated_at } = match;
  const watched = lastWatched(match);
  const hasResigned = result?.reason === 'resignation' && players[result.winner ?? 0].id !== account()?.id;
  if (hasResigned || serverNow() - Date.parse(updated_at) > NEWS_AGE) return false;
  return watched ? watched < version : isSlow(match);
}

/** @param {Match} match */
function dismissButton(match) {
  return button(t.home.dismiss, () => markRefusalSeen(match), { id: `dismiss-${match.id}` });
}

function hero() {
  const level = () => load('bot') ?? 'medium';
  const play = async () => goToMatch(await createMatch({ opponent: `bot-${level()}` }));
  const fan = createFan(t.name);
  fan.draw(['TS', 'AS', 'JH', 'KC', 'QD']);
  fan.element.setAttribute('aria-hidden', 'true');
  return h(
    'section',
    { class: 'felt hero' },
    fan.element,
    h(
      'div',
      { class: 'stack' },
      h('h1', {}, t.home.headline),
      h('p', {}, t.home.pitch),
      button(t.home.playBot, play, { class: 'button gold large' }),
      segments(t.home.level, Object.entries(t.home.levels), level(), (chosen) => save('bot', chosen)),
    ),
  );
}

function waysToPlay() {
  /** @param {'invite' | 'quick' | 'challenge'} kind */
  const offer = async (kind) => (await onDemand(import('../ui/offer-dialog.js'))).openOfferDialog(kind);
  /** @type {(name: IconName, text: {title: string, short: string}, action: () => void) => HTMLElement} */
  const tile = (name, { title, short }, action) =>
    button([icon(name), h('strong', {}, title), h('small', {}, short)], action, { class: 'tile' });
  return h(
    'div',
    { class: 'tiles' },
    tile('link', t.offers.invite, () => offer('invite')),
    tile('bolt', t.offers.quick, () => offer('quick')),
    tile('target', t.offers.challenge, () => offer('challenge')),
    tile('people', t.home.lobby, () => go('/lobby')),
  );
}
