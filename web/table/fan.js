import { h } from '../lib/dom.js';
import { cardBack, cardFace, inHandOrder } from '../ui/card.js';

/** @type {Record<string, number>} How far each arrow key moves along a row of cards. */
export const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * Draws a player's cards as a fan. Each keeps its element while it is held, so the rest slide together when one leaves.
 *
 * @param {string} label
 * @param {(card: string) => void} [onPick] If it is given, the cards are buttons.
 */
export function createFan(label, onPick) {
  const element = h('div', { class: 'fan', role: 'group', 'aria-label': label, tabindex: -1, onkeydown: moveFocus });

  /** @type {Map<string | number, HTMLElement>} The key is the card, or its position if it is face down. */
  let slots = new Map();

  /** @param {string | number} key */
  function createSlot(key) {
    if (typeof key === 'number') return h('span', { class: 'slot' }, cardBack());
    if (!onPick) return h('span', { class: 'slot' }, cardFace(key));
    return h('button', { class: 'slot', type: 'button', onclick: () => onPick(key) }, cardFace(key));
  }

  /** @param {KeyboardEvent} event */
  function moveFocus(event) {
    if (!onPick || !(event.key in ARROWS)) return;
    event.preventDefault();
    const all = [...slots.values()];
    const focused = all.findIndex((slot) => slot === document.activeElement);
    all.at((focused + ARROWS[event.key]) % all.length)?.focus();
  }

  /**
   * @param {(string | undefined)[]} cards
   * @param {{legal?: string[], highlighted?: string[], tags?: Record<string, string>}} [emphasis] `legal` is given
   *   while it is the player's turn.
   */
  function draw(cards, { legal, highlighted, tags } = {}) {
    const open = cards.filter((card) => card !== undefined);
    const keys = open.length ? inHandOrder(open) : [...cards.keys()];
    const hadFocus = element.contains(document.activeElement);

    const kept = new Map(keys.map((key) => [key, slots.get(key) ?? createSlot(key)]));
    for (const [key, slot] of slots) if (!kept.has(key)) slot.remove();
    slots = kept;

    [...slots].forEach(([key, slot], place) => {
      if (element.children[place] !== slot) element.insertBefore(slot, element.children[place] ?? null);
      const isLegal = Boolean(legal?.includes(String(key)));
      slot.style.setProperty('--offset', String(place - (keys.length - 1) / 2));
      slot.classList.toggle('legal', isLegal);
      slot.classList.toggle('illegal', Boolean(legal) && !isLegal);
      slot.classList.toggle('highlighted', Boolean(highlighted?.includes(String(key))));
      slot.dataset.tag = tags?.[key] ?? '';
      if (onPick) slot.setAttribute('aria-disabled', String(!isLegal));
    });

    // Between turns the fan itself holds the focus. On the player's turn the focus moves to the first legal card.
    if (hadFocus && (document.activeElement === element || !element.contains(document.activeElement))) {
      (slots.get(inHandOrder(legal ?? [])[0]) ?? element).focus({ preventScroll: true });
    }
  }

  return { element, draw };
}
