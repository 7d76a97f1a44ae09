/**
 * @import {Match} from '../api/types.js'
 * @import {Run} from './pacing.js'
 */
import { hasFastClock } from '../api/match-facts.js';
import { backgroundTask } from '../api/retry.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { fill, h } from '../lib/dom.js';
import { fillGuarded } from '../lib/taps.js';
import { t } from '../text/tricks.js';
import { button } from '../ui/controls.js';
import { openDialog, whileOpen } from '../ui/dialog.js';
import { numberSelect } from '../ui/form.js';
import { actions, hint } from '../ui/layout.js';
import { nearSeat } from './felt.js';
import { handRun, missedRun } from './history.js';
import { automaticLegend, trickGrid } from './trick-grid.js';
import { turnNotice } from './turn-notice.js';

/** A resignation or a timeout leaves one hand unfinished. @param {Match} match */
const handsDealt = ({ completed_hands, result }) => completed_hands.length + Number(result?.reason !== 'score');

/**
 * Lists the tricks of any hand so far, and offers to replay them on the table.
 *
 * @param {Match} match
 * @param {(run: Run) => void} replay
 */
export function openTricksDialog(match, replay) {
  const { hand, last_trick } = latestOf(match);
  // The trick that was tapped may be the tenth of the hand before.
  let chosen = handsDealt(latestOf(match)) - Number(Boolean(last_trick) && hand?.tricks.length === 0);
  const picker = h('div', { class: 'group', onchange });
  const tricks = h('div', { class: 'stack' }, hint(t.tricks.loading));
  const dialog = openDialog(t.table.allTricks, picker, tricks);
  dialog.classList.add('tricks');
  const signal = whileOpen(dialog);
  picker.before(turnNotice(match, signal));

  const loading = backgroundTask(async (isWanted) => {
    const current = latestOf(match);
    const runs = await Promise.all([
      handRun(current, chosen, isWanted),
      current.you && missedRun(current, 0, isWanted),
    ]);
    if (!isWanted.aborted) draw(current, ...runs);
  });

  /** @param {{target: HTMLSelectElement}} event */
  function onchange({ target }) {
    chosen = Number(target.value);
    loading.restart();
  }

  /**
   * @param {Match} current
   * @param {Run} run
   * @param {Run} [missed]
   */
  function draw(current, run, missed) {
    const count = handsDealt(current);
    const hands = Array.from({ length: count }, (_, index) => index + 1);
    if (count > 1 && picker.querySelectorAll('option').length !== count)
      fill(picker, numberSelect(t.table.hand, 'hand', hands, t.terms.hand, chosen));

    const plays = run.events.filter((event) => event.type === 'played');
    const far = current.players[1 - nearSeat(current)].username;
    // On a fast clock a replay would use up the player's time.
    const mayReplay = !current.you || current.result || !hasFastClock(current);
    const offers = [missed && offer('missed', missed), plays.length > 0 && offer('hand', run)];
    fillGuarded(
      tricks,
      plays.length ? trickGrid(current, plays) : hint(t.tricks.none),
      mayReplay && actions(offers),
      plays.length > 0 && [hint(t.tricks.legend(far)), automaticLegend(plays)],
    );
  }

  /** @type {(kind: keyof typeof t.tricks.replay, run: Run) => HTMLElement} */
  function offer(kind, run) {
    const start = () => {
      dialog.close();
      scrollTo(0, 0);
      replay(run);
    };
    return button(t.tricks.replay[kind], start, { id: `replay-${kind}` });
  }

  loading.restart();
  onChangeOf(match, loading.restart, signal);
  signal.addEventListener('abort', loading.stop);
}
