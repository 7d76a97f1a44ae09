/**
 * The dialog in which a player lines up leads, orders discards and sets replies, by tapping cards.
 *
 * @import {PlannedCards} from '../api/plans.js'
 * @import {Match} from '../api/types.js'
 */
import { isMyTurn } from '../api/match-facts.js';
import { fetchMatch } from '../api/matches.js';
import { changePlan } from '../api/plans.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { fill, h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { cardName } from '../text/format.js';
import { t } from '../text/plan-editor.js';
import { cardChip, inHandOrder } from '../ui/card.js';
import { button, segments } from '../ui/controls.js';
import { openDialog, whileOpen } from '../ui/dialog.js';
import { form } from '../ui/form.js';
import { actions, hint } from '../ui/layout.js';
import { toast } from '../ui/toasts.js';
import { countPlanned, planSummary } from './plan-summary.js';

useStyles('plan-editor');

const DECK = [...'SHDC'].flatMap((suit) => [...'789TJQKA'].map((rank) => rank + suit));

/** @param {Match} match */
export function openPlanEditor(match) {
  const hand_number = latestOf(match).hand?.number;
  if (!hand_number) return;

  /** @type {Partial<PlannedCards>} A list that the player has not touched goes on following the server's. */
  let edits = {};
  /** @type {keyof PlannedCards} */
  let part = 'leads';
  /** @type {string | undefined} The opponent's card that a reply is being chosen for. */
  let led;

  const instruction = h('p', { role: 'status' });
  const picker = h('div', { class: 'card-picker' });
  const summary = h('div', { class: 'stack' });
  const held = () => latestOf(match).you?.cards ?? [];

  /**
   * Play may go on while the dialog is open, so cards that are gone are left out.
   *
   * @returns {PlannedCards}
   */
  function draft() {
    const { leads = [], discards = [], replies = [] } = { ...latestOf(match).you?.plan, ...edits };
    const unseen = unseenCards(latestOf(match));
    return {
      leads: leads.filter((card) => held().includes(card)),
      discards: discards.filter((card) => held().includes(card)),
      replies: replies.filter((reply) => held().includes(reply.card) && unseen.includes(reply.led)),
    };
  }

  /** A second tap takes a card out again. @param {string} card */
  function pick(card) {
    const cards = draft();
    if (part !== 'replies') {
      const list = cards[part];
      edits[part] = list.includes(card) ? list.filter((other) => other !== card) : [...list, card];
    } else if (led) {
      edits.replies = [...cards.replies, { led, card }];
      led = undefined;
    } else if (cards.replies.some((reply) => reply.led === card)) {
      edits.replies = cards.replies.filter((reply) => reply.led !== card);
    } else {
      led = card;
    }
    draw();
    if (!picker.contains(document.activeElement)) picker.querySelector('button')?.focus();
  }

  function draw() {
    const cards = draft();
    const picksLead = part === 'replies' && !led;
    const picked = part === 'replies' ? cards.replies.map((reply) => reply.led) : cards[part];
    const choices = inHandOrder(picksLead ? unseenCards(latestOf(match)) : held()).map((card) => {
      const place = picked.indexOf(card) + 1;
      const attributes = { type: 'button', id: `pick-${card}`, 'aria-pressed': String(place > 0) };
      const order = place > 0 && !picksLead && h('b', {}, place);
      return h('button', { ...attributes, onclick: () => pick(card) }, cardChip(card), order);
    });
    const text = led ? t.editor.replyWith(cardName(led)) : t.editor.hints[part];
    if (instruction.textContent !== text) instruction.textContent = text;
    picker.classList.toggle('many', picksLead);
    fill(picker, choices);
    fill(
      summary,
      led && hint(t.editor.onlyIfLegal),
      planSummary(cards),
      countPlanned(cards) > 0 && isMyTurn(latestOf(match)) && hint(t.editor.thisTurn),
    );
  }

  /** @param {string} chosen */
  function showPart(chosen) {
    part = /** @type {keyof PlannedCards} */ (chosen);
    led = undefined;
    draw();
  }

  function clear() {
    edits = { leads: [], discards: [], replies: [] };
    showPart(part);
  }

  async function save() {
    const touched = Object.entries(draft()).filter(([list]) => list in edits);
    await changePlan(match, { hand_number, ...Object.fromEntries(touched) }).catch(async (error) => {
      // The stream may not yet have brought the cards that made the plan impossible.
      if (error.code in refusals) await fetchMatch(match.id);
      throw error;
    });
    dialog.close();
  }

  function followMatch() {
    if (latestOf(match).hand?.number === hand_number) return draw();
    dialog.close();
    if (Object.keys(edits).length) toast(t.editor.handOver);
  }

  const { movedOn } = t.editor;
  const refusals = { stale_version: movedOn, card_not_held: movedOn, invalid_field: movedOn };
  const parts = segments(t.plan.edit, Object.entries(t.plan.parts), part, showPart);
  const content = [parts, instruction, picker, summary, actions(button(t.editor.clear, clear))];
  draw();
  const dialog = openDialog(t.plan.edit, form({ submit: t.plan.save, action: save, refusals }, content));
  dialog.classList.add('plan-editor');

  onChangeOf(match, followMatch, whileOpen(dialog));
}

/** Lists the cards that the opponent may hold, as far as the player can tell. @param {Match} match */
function unseenCards({ you, hand }) {
  const played = hand?.tricks.flatMap(({ led, reply }) => [led, reply]) ?? [];
  const seen = [...(you?.cards ?? []), ...played, hand?.led];
  return DECK.filter((card) => !seen.includes(card));
}
