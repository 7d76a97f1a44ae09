/** @import {Match} from '../api/types.js' */
import { pausesForVacation } from '../api/match-facts.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { t } from '../text/reminders.js';
import { confirmed } from '../ui/dialog.js';

/**
 * Asks a player who is away before sending a card that would end the vacation, and so restart all their clocks.
 *
 * @param {Match} match The match as the player saw it when choosing the card.
 * @param {AbortSignal} signal
 */
export async function mayPlayWhileAway(match, signal) {
  const isCurrent = () => latestOf(match).version === match.version && !signal.aborted;
  if (!isCurrent() || !pausesForVacation(match)) return isCurrent();
  const asking = new AbortController();
  onChangeOf(match, () => isCurrent() || asking.abort(), asking.signal);
  return confirmed(t.reminders.endVacation, asking.signal).finally(() => asking.abort());
}
