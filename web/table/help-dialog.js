/**
 * @import {Help} from '../api/plans.js'
 * @import {Match} from '../api/types.js'
 */
import { isSlow } from '../api/match-facts.js';
import { helpOf, setHelp } from '../api/plans.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { t } from '../text/plans.js';
import { openDialog, whileOpen } from '../ui/dialog.js';
import { form } from '../ui/form.js';
import { helpChoice } from '../ui/help-choice.js';

/** Lets the player change how many cards the server plays for them. @param {Match} match */
export function openHelpDialog(match) {
  const { you, result } = latestOf(match);
  if (result) return;

  /** @param {Record<string, string>} values */
  async function action({ help }) {
    if (help) await setHelp(match, /** @type {Help} */ (help));
    dialog.close();
  }

  const choice = helpChoice(isSlow(match) ? match.settings : undefined, you && helpOf(you.plan));
  const dialog = openDialog(t.plan.title, form({ submit: t.plan.save, action }, choice));
  onChangeOf(match, () => latestOf(match).result && dialog.close(), whileOpen(dialog));
}
