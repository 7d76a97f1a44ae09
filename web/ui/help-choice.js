/**
 * @import {Help} from '../api/plans.js'
 * @import {Settings} from '../api/types.js'
 */
import { hasFastClock } from '../api/match-facts.js';
import { HELP_LEVELS } from '../api/plans.js';
import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { t } from '../text/help.js';
import { checkbox } from './controls.js';
import { hint } from './layout.js';

useStyles('forms');

/** The mean visits of each player in four-hand matches between scripted players who both chose that level. */
const VISITS_IN_FOUR_HANDS = { none: 34.9, follow: 18, most: 5 };

/**
 * Asks how many of the player's cards the server should play for them.
 *
 * @param {Partial<Settings> | undefined} settings Nothing stands for a match against a bot.
 * @param {Help | undefined} chosen
 * @param {(level: Help) => void} [onChoose]
 */
export function helpChoice(settings, chosen, onChoose) {
  const slow = settings && !hasFastClock({ settings }) ? settings : undefined;
  const options = h('div', { class: 'levels' }, helpOptions(slow, chosen, onChoose));
  const note = hint(slow && [t.help.ifBoth, ' '], t.help.canChange);
  return h('fieldset', { class: 'choices' }, h('legend', {}, t.help.title), options, note);
}

/**
 * Draws a radio button named `help` for each level.
 *
 * @param {Partial<Settings> | undefined} settings Nothing stands for a match that is played in one sitting.
 * @param {Help | undefined} chosen
 * @param {(level: Help) => void} [onChoose]
 */
export function helpOptions(settings, chosen, onChoose) {
  const hands = settings?.hands;
  return HELP_LEVELS.map((level) => {
    const { title, about } = t.help.levels[level];
    const visits = Math.max(2, Math.round((VISITS_IN_FOUR_HANDS[level] * (hands ?? 4)) / 4));
    const radio = {
      type: 'radio',
      name: 'help',
      id: `help-${level}`,
      value: level,
      checked: level === chosen,
      onchange: () => onChoose?.(level),
    };
    const howOften = (hands ? t.help.visits : t.help.visitsInFour)(visits);
    return checkbox(title, radio, settings ? `${howOften} ${about}` : about);
  });
}
