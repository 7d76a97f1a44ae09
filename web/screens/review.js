/**
 * @import {Match, MatchRecord} from '../api/types.js'
 * @import {Step} from '../review/steps.js'
 * @import {Visit} from './types.js'
 */
import { get } from '../api/client.js';
import { withRetries } from '../api/retry.js';
import { account } from '../api/session.js';
import { fill, h } from '../lib/dom.js';
import { openDealCheck } from '../review/deal-check.js';
import { explain, isCostly, mark } from '../review/judgement.js';
import { createMoveList } from '../review/move-list.js';
import { stepsOf } from '../review/steps.js';
import { describeEvent, describeResult, describeTrick } from '../table/commentary.js';
import { ARROWS } from '../table/fan.js';
import { createFelt } from '../table/felt.js';
import { refusal } from '../text/format.js';
import { t } from '../text/language.js';
import { button } from '../ui/controls.js';
import { icon } from '../ui/icon.js';
import { hint, panel } from '../ui/layout.js';

const ANALYSIS_TIMEOUT = 120_000;

/** @param {Visit} visit */
export async function reviewScreen({ id, signal }) {
  /** @type {MatchRecord} */
  const record = await get(`/v1/matches/${id}/record`);
  const match = fromMySide(record);
  let steps = stepsOf(record);
  let place = 0;

  /** @type {string | undefined} Says why there is no analysis, until it has arrived. */
  let analysisStatus = t.review.analysing;

  const felt = createFelt(match);
  const comment = h('div', { class: 'comment', 'aria-live': 'polite' });
  const deals = steps.filter(({ event }) => event.type === 'dealt');
  const moves = createMoveList(match, deals, show);

  /** @param {number} wanted */
  function show(wanted) {
    place = Math.max(0, Math.min(wanted, steps.length - 1));
    const step = steps[place];
    const { event, scene } = step;
    const marks = steps.slice(place + 1 - scene.trick.length, place + 1).map(({ judgement }) => mark(judgement));
    felt.draw(scene, { caption: event.type === 'played' ? describeTrick(match, event) : undefined, marks });
    fill(
      comment,
      h('strong', {}, describeEvent(match, event)),
      analysisStatus ? hint(analysisStatus) : commentOn(match, step),
    );
    moves.draw(steps, step);
  }

  function showNextCostly() {
    const costly = steps.filter(({ judgement }) => isCostly(judgement));
    if (costly.length) show((costly.find((step) => step.place > place) ?? costly[0]).place);
    else fill(comment, hint(analysisStatus ?? t.review.noneCostly));
  }

  /** Fetches the analysis in the background, since that takes a while for a long match. */
  async function analyse() {
    try {
      const analysis = await withRetries(() =>
        get(`/v1/matches/${id}/analysis`, {}, AbortSignal.timeout(ANALYSIS_TIMEOUT)),
      );
      steps = stepsOf(record, analysis);
      analysisStatus = undefined;
    } catch (error) {
      analysisStatus = refusal(error);
    }
    show(place);
  }

  /** @param {KeyboardEvent} event */
  function onKey({ key, target, altKey, metaKey }) {
    const isForOthers = altKey || metaKey || (target instanceof Element && target.closest('select, dialog'));
    if (key in ARROWS && !isForOthers) show(place + ARROWS[key]);
  }

  addEventListener('keydown', onKey, { signal });
  show(0);
  analyse();

  const stepper = h(
    'div',
    { class: 'stepper' },
    button(icon('back'), () => show(place - 1), { 'aria-label': t.review.back }),
    button(t.review.nextCostly, showNextCostly),
    button(icon('next'), () => show(place + 1), { class: 'button primary', 'aria-label': t.review.forward }),
  );
  const { headline, cause } = describeResult(match);
  const check = button([icon('shield'), t.check.start], () => openDealCheck(record));
  const aside = h(
    'div',
    { class: 'stack' },
    h('section', { class: 'panel stack' }, stepper, comment, moves.element),
    panel(headline, cause && hint(cause), check),
  );
  const heading = h('h1', { class: 'visually-hidden' }, t.result.review);
  return { title: t.result.review, content: h('div', { class: 'room review' }, heading, felt.element, aside) };
}

/**
 * Adds `you` to a record's match. A record is the same for everybody, so it does not say which seat was the viewer's.
 *
 * @param {MatchRecord} record
 */
function fromMySide({ match }) {
  const mine = match.players.find((player) => player.id === account()?.id);
  return { ...match, you: mine && { seat: mine.seat, cards: [], legal_cards: [], auto_play: false } };
}

/**
 * @param {Match} match
 * @param {Step} step
 */
function commentOn({ players }, { judgement, par }) {
  if (judgement) return explain(judgement);
  return par && h('p', {}, t.review.par(players.map(({ seat, username }) => `${username} ${par[seat]}`).join(', ')));
}
