/**
 * Shows the player's plan: in brief on the table, and in full beside it.
 *
 * @import {Match, You} from '../api/types.js'
 */
import { isBuiltIn } from '../api/match-facts.js';
import { helpOf } from '../api/plans.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { fill, h } from '../lib/dom.js';
import { fillGuarded } from '../lib/taps.js';
import { t } from '../text/plans.js';
import { button } from '../ui/controls.js';
import { actions, hint, panel } from '../ui/layout.js';
import { onDemand } from '../ui/on-demand.js';
import { countPlanned, planSummary, planTag } from './plan-summary.js';

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function createPlanPanel(match, signal) {
  const summary = h('div', { class: 'stack' });
  const buttons = actions(button(t.plan.edit, edit), button(t.plan.changeHelp, changeHelp));
  const element = panel(t.plan.title, hint(t.plan.about), summary, buttons);
  const brief = h('small');
  const opener = button([h('b', {}, t.plan.short), brief], edit, { class: 'plan-button', id: 'plan' });

  async function changeHelp() {
    const { openHelpDialog } = await onDemand(import('./help-dialog.js'));
    if (!signal.aborted) openHelpDialog(match);
  }

  async function edit() {
    const { openPlanEditor } = await onDemand(import('./plan-editor.js'));
    if (!signal.aborted) openPlanEditor(match);
  }

  function draw() {
    const { you, result, players } = latestOf(match);
    element.hidden = opener.hidden = Boolean(result);
    if (!you || result) return;
    const level = helpOf(you.plan);
    const count = countPlanned(you.plan);
    const isEmpty = level === 'none' && !count;
    // A bot never keeps the player waiting, so its table does not suggest a plan.
    opener.hidden = isEmpty && players.some(isBuiltIn);
    opener.classList.toggle('set', !isEmpty);
    fill(brief, count ? t.plan.cards(count) : level && t.plan.levels[level]);
    fillGuarded(summary, h('p', {}, t.plan.rules[level ?? 'discardsOnly']), planSummary(you.plan));
  }

  /** @param {You} you */
  const tags = ({ cards, plan }) => Object.fromEntries(cards.map((card) => [card, planTag(plan, card)]));

  draw();
  onChangeOf(match, draw, signal);
  return { element, opener, tags };
}
