/**
 * @import {Match} from '../api/types.js'
 * @import {Visit} from './types.js'
 */
import { get } from '../api/client.js';
import { matchesChanged, isChallengeToMe, isMyTurn, matchChanged, openMatches } from '../api/store.js';
import { createMatch } from '../api/matches.js';
import { keepTrying } from '../api/retry.js';
import { account } from '../api/session.js';
import { fill, h } from '../lib/dom.js';
import { go, goToMatch } from '../lib/navigation.js';
import { load, save } from '../lib/storage.js';
import { createFan } from '../table/fan.js';
import { t } from '../text/language.js';
import { button, segments } from '../ui/controls.js';
import { countdown } from '../ui/countdown.js';
import { icon } from '../ui/icon.js';
import { panel, rowList } from '../ui/layout.js';
import { matchRow } from '../ui/match-row.js';
import { openOfferDialog } from '../ui/offer-dialog.js';

/** @param {Visit} visit */
export function homeScreen({ signal }) {
  const urgent = h('div', { class: 'group' });
  const others = h('div', { class: 'group' });
  const ended = h('div', { class: 'group' });

  function drawOpen() {
    const open = openMatches();
    fill(urgent, list(t.home.yourTurn, open.filter(isMyTurn)), list(t.home.challenges, open.filter(isChallengeToMe)));
    fill(
      others,
      list(
        t.home.theirTurn,
        open.filter((match) => !isMyTurn(match) && !isChallengeToMe(match)),
      ),
    );
  }

  function drawEnded() {
    keepTrying(async () => {
      const { items } = await get('/v1/matches', { player: 'me', limit: 3 });
      fill(ended, list(t.home.finished, items));
    }, signal);
  }

  drawOpen();
  if (account()) drawEnded();
  matchesChanged.listen(drawOpen, signal);
  matchChanged.listen((match) => match.result && drawEnded(), signal);
  return { title: t.nav.play, content: h('div', { class: 'page home' }, urgent, hero(), waysToPlay(), others, ended) };
}

/**
 * @param {string} title
 * @param {Match[]} matches
 */
function list(title, matches) {
  const rows = matches.map((match) => {
    const due = match.turn?.deadline ?? match.expires_at;
    return matchRow(match, account()?.id, due && countdown(due));
  });
  return rows.length > 0 && panel(title, rowList(rows));
}

function hero() {
  const level = () => load('bot') ?? 'medium';
  const play = async () => goToMatch(await createMatch({ opponent: `bot-${level()}` }));
  const fan = createFan(t.name);
  fan.draw(['TS', 'AS', 'JH', 'KC', 'QD']);
  fan.element.ariaHidden = 'true';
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
  /** @type {(name: string, text: {title: string, short: string}, action: () => void) => HTMLElement} */
  const tile = (name, { title, short }, action) =>
    button([icon(name), h('strong', {}, title), h('small', {}, short)], action, { class: 'tile' });
  return h(
    'div',
    { class: 'tiles' },
    tile('link', t.offers.invite, () => openOfferDialog('invite')),
    tile('bolt', t.offers.quick, () => openOfferDialog('quick')),
    tile('target', t.offers.challenge, () => openOfferDialog('challenge')),
    tile('people', t.lobby, () => go('/lobby')),
  );
}
