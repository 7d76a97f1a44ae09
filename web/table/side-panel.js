/** @import {Match} from '../api/types.js' */
import { isBuiltIn } from '../api/match-facts.js';
import { resign, setAutoPlay } from '../api/matches.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { load, save } from '../lib/storage.js';
import { fillGuarded } from '../lib/taps.js';
import { terms } from '../text/format.js';
import { t } from '../text/table.js';
import { button, checkbox } from '../ui/controls.js';
import { icon } from '../ui/icon.js';
import { hint, panel } from '../ui/layout.js';
import { onDemand } from '../ui/on-demand.js';
import { refusal } from '../ui/refusal.js';
import { reportButton } from '../ui/report-button.js';
import { toast } from '../ui/toasts.js';
import { scoreSheet } from './score-sheet.js';

/**
 * Draws the panel beside or below the table: the scores, and the player's controls.
 *
 * @param {Match} match
 * @param {() => unknown} openTricks
 * @param {AbortSignal} signal
 */
export function createSidePanel(match, openTricks, signal) {
  const sheet = h('div', { class: 'group' });
  const controls = match.you ? playerControls(match, signal) : hint(t.table.watching);

  /** @param {Match} shown */
  function draw(shown) {
    fillGuarded(sheet, scoreSheet(shown));
    controls.hidden = Boolean(shown.result);
  }

  const league =
    match.league_id && link(`/league/${match.league_id}`, [icon('trophy'), t.table.league], { class: 'button' });
  const player = match.you && match.players[1 - match.you.seat];
  const report = player && !isBuiltIn(player) && reportButton({ player, match });
  const tricks = button([icon('cards'), t.table.allTricks], openTricks);
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => save('muted', !target.checked);
  const sounds = checkbox(t.table.sounds, { checked: !load('muted'), onchange });
  const element = panel(t.table.scores, hint(terms(match.settings)), sheet, tricks, league, sounds, controls, report);
  return { element, draw };
}

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function playerControls(match, signal) {
  const autoPlay = checkbox(t.table.autoPlay, { onchange: sendAutoPlay }, t.table.autoPlayHint);
  const box = /** @type {HTMLInputElement} */ (autoPlay.control);
  const ended = new AbortController();
  let changesUnderWay = 0;

  async function sendAutoPlay() {
    changesUnderWay++;
    await setAutoPlay(match, box.checked).catch((error) => toast(refusal(error)));
    changesUnderWay--;
    update();
  }

  function update() {
    const { you, result } = latestOf(match);
    if (!changesUnderWay) box.checked = Boolean(you?.auto_play);
    if (result) ended.abort();
  }

  async function askToResign() {
    const { confirmed } = await onDemand(import('../ui/dialog.js'));
    if (ended.signal.aborted || signal.aborted) return;
    if (await confirmed(t.table.resign, ended.signal)) await resign(match);
  }

  update();
  onChangeOf(match, update, signal);
  return h('div', { class: 'stack' }, autoPlay, button([icon('flag'), t.table.resign.yes], askToResign));
}
