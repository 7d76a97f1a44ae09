/**
 * @import {Help} from '../api/plans.js'
 * @import {Preferences} from '../api/types.js'
 */
import { fetchDefaults, saveDefaults } from '../api/defaults.js';
import { HELP, helpOf } from '../api/plans.js';
import { h } from '../lib/dom.js';
import { t } from '../text/new-matches.js';
import { checkbox } from '../ui/controls.js';
import { form } from '../ui/form.js';
import { helpOptions } from '../ui/help-choice.js';
import { liveView } from '../ui/live-view.js';
import { toast } from '../ui/toasts.js';
import { section } from './section.js';

/** @param {AbortSignal} signal */
export async function newMatchesSection(signal) {
  const { element } = await liveView(fetchDefaults, defaultsForm, { signal });
  return section(t.newMatches, element);
}

/** @param {Preferences | undefined} saved */
function defaultsForm(saved) {
  const text = t.newMatches;
  const level = saved && helpOf(saved);

  /** @param {Record<string, string>} values */
  function choicesFrom(values) {
    // No level is ticked if another client has saved rules that are none of the three.
    if (!values.help) return saved;
    if (values.help === 'clock') return undefined;
    if (values.help === 'none') return { ...HELP.none, auto_play: 'auto_play' in values };
    return HELP[/** @type {Help} */ (values.help)];
  }

  /** @param {Record<string, string>} values */
  async function action(values) {
    await saveDefaults(choicesFrom(values));
    toast(text.saved);
  }

  const byClock = checkbox(text.byClock, { type: 'radio', name: 'help', value: 'clock', checked: !saved }, text.clocks);
  const forced = checkbox(text.forced, { name: 'auto_play', checked: level === 'none' && saved?.auto_play });
  forced.classList.add('forced');
  const [everyCard, ...others] = helpOptions({}, level);
  const options = [byClock, everyCard, forced, ...others];
  return form({ submit: text.save, action }, h('fieldset', { class: 'choices', 'aria-label': text.title }, options));
}
