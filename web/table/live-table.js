/**
 * A match in play, for its players and for spectators.
 *
 * @import {Dealt, Match, Played} from '../api/types.js'
 * @import {Stage} from './playback.js'
 * @import {Scene} from './scene.js'
 * @import {Sound} from './sounds.js'
 */
import { isMyTurn, isSlow, outlastsLeague } from '../api/match-facts.js';
import { playCard, sentCardsChanged, unconfirmedCard } from '../api/moves.js';
import { keepTrying } from '../api/retry.js';
import { account } from '../api/session.js';
import { latestOf, matchesChanged, myTurns, onChangeOf } from '../api/store.js';
import { noteCards } from '../deal/notes.js';
import { fill, h } from '../lib/dom.js';
import { link, returningHere } from '../lib/navigation.js';
import { load } from '../lib/storage.js';
import { fillGuarded, guardTaps } from '../lib/taps.js';
import { suitName } from '../text/format.js';
import { t } from '../text/table.js';
import { button } from '../ui/controls.js';
import { icon } from '../ui/icon.js';
import { onDemand } from '../ui/on-demand.js';
import { refusal } from '../ui/refusal.js';
import { announce, toast } from '../ui/toasts.js';
import {
  describeEvent,
  describeHand,
  describeResult,
  describeSweep,
  describeTrick,
  describeTurn,
} from './commentary.js';
import { createFelt, nearSeat } from './felt.js';
import { createPlanPanel } from './plan-panel.js';
import { createPlayback } from './playback.js';
import { EMPTY_SCENE, afterPlay, sceneOf } from './scene.js';
import { createSidePanel } from './side-panel.js';
import { offerTalk } from './talk.js';

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function createLiveTable(match, signal) {
  const felt = createFelt(match, { onPick: match.you && pick, onLastTrick: openTricks });
  const sidePanel = createSidePanel(match, openTricks, signal);
  const playback = createPlayback(match, { showEvent, showEarlier, offerSkip, settle }, signal);
  const plan = match.you && !match.result ? createPlanPanel(match, signal) : undefined;
  const aside = h('div', { class: 'stack' }, sidePanel.element, plan?.element);
  /** @type {ReturnType<typeof import('./reminders.js').createReminders> | undefined} */
  let reminders;
  /** @type {string | undefined} The caption of the replay that is running. */
  let replaying;
  if (plan) felt.corner.append(plan.opener);
  // A phone's table has no room for another button.
  offerTalk(match, (opener) => felt.farAvatar.replaceWith(opener), signal);

  /** @param {string} card */
  async function pick(card) {
    const { shown } = playback;
    const { you, hand } = shown;
    // Out of turn, the caption says whom the table waits for.
    if (!you || playback.isRunning || unconfirmedCard(shown) || !isMyTurn(shown)) return;
    if (!you.legal_cards.includes(card)) {
      const warning = t.table.mustFollow(suitName(hand?.led?.[1] ?? ''));
      say(warning);
      return drawShown(warning);
    }
    guardTaps(felt.nearFan);
    await send(shown, card).catch((error) => toast(refusal(error)));
  }

  /**
   * @param {Match} shown
   * @param {string} card
   */
  async function send(shown, card) {
    if (shown.players[nearSeat(shown)].away_until) {
      const { mayPlayWhileAway } = await onDemand(import('./end-vacation.js'));
      if (!(await mayPlayWhileAway(shown, signal))) return;
    }
    await playCard(shown, card);
  }

  /** @param {boolean} hasMoved */
  function settle(hasMoved) {
    const { shown } = playback;
    replaying = undefined;
    // The second half of a double tap on Skip must not play a card.
    if (felt.shortcut.querySelector('#skip')) guardTaps(felt.nearFan);
    drawShown();
    if (hasMoved) say(describeTurn(shown) ?? describeResult(shown).headline);
    // A hidden tab plays no cards, so its player hears only that their turn has come.
    if (hasMoved && document.hidden && isMyTurn(shown)) sound('turn');
    if (shown.result && !felt.overlay.hasChildNodes()) keepTrying(showResult, signal);
    if (needsReminders(shown)) showReminders();
  }

  async function showReminders() {
    // The table works without them, so a failure to load them must not reload it.
    const loaded = await import('./reminders.js').catch(() => undefined);
    if (!loaded || reminders || signal.aborted) return;
    reminders = loaded.createReminders(match, signal, drawShortcut);
    aside.prepend(reminders.element);
  }

  /** @type {Stage['showEarlier']} */
  function showEarlier(scene, cause) {
    replaying = t.table[cause];
    fill(felt.overlay);
    felt.draw(latestOf(match), scene, { caption: replaying });
  }

  async function openTricks() {
    const { openTricksDialog } = await onDemand(import('./tricks-dialog.js'));
    if (!signal.aborted) openTricksDialog(match, playback.replay);
  }

  /** The table works without the note, so a failure to load it must not reload it. */
  async function showLeagueNote() {
    const loaded = await import('./league-note.js').catch(() => undefined);
    if (loaded && !signal.aborted) aside.prepend(loaded.leaguePanel(match, signal));
  }

  /** @param {() => void} skip */
  function offerSkip(skip) {
    fillGuarded(felt.shortcut, button([t.table.skip, icon('next')], skip, { id: 'skip' }));
  }

  async function showResult() {
    const { createResult } = await onDemand(import('./result.js'));
    if (signal.aborted || playback.isRunning || felt.overlay.hasChildNodes()) return;
    const result = createResult(playback.shown, signal);
    fillGuarded(felt.overlay, result);
    // After Resign, which is below the table on a phone, the result would be out of view.
    scrollTo(0, 0);
    result.focus({ preventScroll: true });
  }

  /**
   * @param {Scene} scene
   * @param {Dealt | Played} event
   */
  function showEvent(scene, event) {
    const isPlay = event.type === 'played';
    if (isPlay && !scene.trick.length) {
      felt.draw(latestOf(match), scene, { caption: replaying, lastOfHand: event });
      sound('hand');
      return say([describeHand(latestOf(match), event), describeSweep(match, event)].join(' '));
    }
    const taken = isPlay ? describeTrick(latestOf(match), event) : undefined;
    felt.draw(latestOf(match), scene, { caption: taken ?? replaying });
    sound(taken ? 'trick' : 'card');
    say([describeEvent(latestOf(match), event), taken].join(' '));
  }

  /** @param {string} [warning] Replaces the usual caption. */
  function drawShown(warning) {
    if (playback.isRunning) return;
    const { shown } = playback;
    noteCards(shown);
    const sent = unconfirmedCard(shown);
    if (sent && shown.you) {
      const scene = afterPlay(sceneOf(shown), { seat: shown.you.seat, card: sent.card });
      felt.draw(shown, scene, sent.isLate ? { warning: t.table.notConfirmed, unconfirmed: sent.card } : {});
      if (sent.isLate) say(t.table.notConfirmed);
    } else {
      const legal = isMyTurn(shown) ? shown.you?.legal_cards : undefined;
      const tags = shown.you && plan?.tags(shown.you);
      felt.draw(shown, sceneOf(shown), { caption: describeTurn(shown), warning, legal, tags });
    }
    sidePanel.draw(shown);
    drawShortcut();
  }

  function drawShortcut() {
    const { shown, isRunning } = playback;
    const isWaiting = shown.turn && !isMyTurn(shown);
    if (!isRunning) fillGuarded(felt.shortcut, shortcutFrom(shown) || (isWaiting && reminders?.shortcut()));
  }

  /** @param {string} text */
  function say(text) {
    if (!signal.aborted) announce(text);
  }

  onChangeOf(match, playback.catchUp, signal);
  matchesChanged.listen(drawShortcut, signal);
  sentCardsChanged.listen(() => drawShown(), signal);
  sidePanel.draw(match);
  // Until the missed tricks have been fetched, the table is empty and does not give away how they ended.
  if (playback.hasMissed())
    showEarlier({ ...EMPTY_SCENE, hand: match.hand?.number ?? match.completed_hands.length }, 'sinceLastVisit');
  else drawShown();
  playback.catchUp();
  if (match.league_id && !match.result) showLeagueNote();
  const title = t.common.versus(match.players[0].username, match.players[1].username);
  return h('div', { class: 'room live' }, h('h1', { class: 'visually-hidden' }, title), felt.element, aside);
}

/** A browser allows sound only after a tap, so its code is not loaded before. @param {Sound} name */
async function sound(name) {
  if (load('muted') || !navigator.userActivation?.hasBeenActive) return;
  (await import('./sounds.js').catch(() => undefined))?.playSound(name);
}

/**
 * The reminders are about leaving, so they wait until the player has no card to play. Only a vacation matters sooner.
 *
 * @param {Match} match
 */
function needsReminders(match) {
  if (!match.you || match.result || !isSlow(match)) return false;
  return !isMyTurn(match) || match.players.some(({ away_until }) => away_until);
}

/**
 * Returns the link beside the caption, if there is anywhere that the viewer is likely to want to go.
 *
 * @param {Match} match
 */
function shortcutFrom(match) {
  // A player who is signed out sees their own match as a spectator does.
  if (!account()) return link(returningHere('/sign-in'), t.table.signInToPlay, { class: 'button', id: 'sign-in' });
  if (outlastsLeague(match) && isMyTurn(match)) {
    const explain = () => document.getElementById('league-note')?.scrollIntoView();
    return button(t.table.afterLeague, explain, { id: 'after-league' });
  }
  const next = match.you && !isMyTurn(match) && myTurns().find(({ id }) => id !== match.id);
  return (
    next && link(`/match/${next.id}`, [t.table.next, icon('next')], { class: 'button gold', id: `next-${next.id}` })
  );
}
