/**
 * Brings the table up to date with the store, card by card. On a slow clock it also replays the tricks that the player
 * missed, because the table was closed or its tab was hidden. The player can ask for other replays.
 *
 * @import {Dealt, Match, Played} from '../api/types.js'
 * @import {Run} from './pacing.js'
 * @import {Scene} from './scene.js'
 *
 * @typedef {object} Stage What the table does for the playback.
 * @property {(scene: Scene, event: Dealt | Played) => void} showEvent
 * @property {(scene: Scene, cause: 'sinceLastVisit' | 'replay') => void} showEarlier Shows where a replay starts.
 * @property {(skip: () => void) => void} offerSkip
 * @property {(hasMoved: boolean) => void} settle Called when the table has caught up.
 */
import { hasFastClock } from '../api/match-facts.js';
import { withRetries } from '../api/retry.js';
import { latestOf } from '../api/store.js';
import { lastWatched, markWatched } from '../api/visits.js';
import { pause } from '../lib/time.js';
import { missedRun } from './history.js';
import { REPLAY_PAUSES, animate, runBetween } from './pacing.js';

/** A bot's reply with its next lead, or the end of a hand, takes up to this many events. More can be skipped. */
const SHORT_RUN = 4;

/**
 * @param {Match} match
 * @param {Stage} stage
 * @param {AbortSignal} signal
 */
export function createPlayback(match, stage, signal) {
  // On a fast clock a replay would use up the player's time.
  const replays = Boolean(match.you) && !hasFastClock(match);
  // In a browser that is new to an open match, the player's own last card says what they have missed.
  let watched = lastWatched(match) ?? (match.last_trick && !match.result ? 0 : match.version);
  /** @type {Run | undefined} */
  let requested;
  let skipping = new AbortController();

  /** `shown` is the version on screen. It trails the store while the cards in between are animated. */
  const playback = { shown: match, isRunning: false, hasMissed, catchUp, replay };

  function hasMissed() {
    return replays && !document.hidden && watched < playback.shown.version;
  }

  /** @param {Run} run */
  function replay(run) {
    requested = run;
    skipping.abort();
    catchUp();
  }

  async function catchUp() {
    if (playback.isRunning) return;
    const isBehind = () => playback.shown.version < latestOf(match).version || hasMissed();
    const hasMoved = isBehind();
    playback.isRunning = true;
    // Skip also covers the cards that arrive meanwhile.
    skipping = new AbortController();
    while ((requested || isBehind()) && !signal.aborted) {
      if (requested) {
        const run = requested;
        requested = undefined;
        skipping = new AbortController();
        stage.offerSkip(() => skipping.abort());
        await play(run, 'replay');
        continue;
      }
      const target = latestOf(match);
      const isSeen = !document.hidden;
      await advanceTo(target);
      playback.shown = target;
      if (isSeen) watched = target.version;
    }
    playback.shown = latestOf(match);
    playback.isRunning = false;
    if (signal.aborted) return;
    if (!document.hidden) markWatched(playback.shown);
    stage.settle(hasMoved);
  }

  /** @param {Match} target */
  async function advanceTo(target) {
    if (skipping.signal.aborted) return;
    const options = { skip: skipping.signal };
    const isLong = target.version - playback.shown.version > SHORT_RUN;
    const isReturn = hasMissed();
    if (isLong || isReturn) stage.offerSkip(() => skipping.abort());
    if (!isReturn && !(isLong && replays && !document.hidden)) {
      return animate(match, await runBetween(playback.shown, target), stage.showEvent, options);
    }

    const fetchRun = () => missedRun(target, watched, options.skip);
    // If this fails, the present is shown, and the list of tricks still offers the replay.
    const run = await withRetries(fetchRun, (failures) => failures < 2 && !options.skip.aborted).catch(() => undefined);
    if (run) await play(run, isReturn ? 'sinceLastVisit' : undefined);
  }

  /**
   * @param {Run} run
   * @param {Parameters<Stage['showEarlier']>[1]} [cause] Left out if the table shows the run's scene already.
   */
  async function play(run, cause) {
    const skip = skipping.signal;
    if (cause) {
      stage.showEarlier(run.scene, cause);
      await pause(REPLAY_PAUSES.trick, skip);
    }
    await animate(match, run, stage.showEvent, { skip, pauses: REPLAY_PAUSES });
  }

  function onVisibilityChange() {
    // The player may have watched the match in another tab meanwhile.
    watched = Math.max(watched, lastWatched(match) ?? 0);
    if (hasMissed()) catchUp();
  }

  signal.addEventListener('abort', () => skipping.abort());
  document.addEventListener('visibilitychange', onVisibilityChange, { signal });
  return playback;
}
