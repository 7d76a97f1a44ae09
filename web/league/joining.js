/** @import {League, Preferences} from '../api/types.js' */
import { choicesForClock } from '../api/defaults.js';
import { MOST_PLAYERS, isOrganiser, joinLeague } from '../api/leagues.js';
import { HELP, HELP_LEVELS, helpOf } from '../api/plans.js';
import { account } from '../api/session.js';
import { link, returningHere } from '../lib/navigation.js';
import { t } from '../text/leagues.js';
import { accountNeeded } from '../ui/account-needed.js';
import { form } from '../ui/form.js';
import { helpChoice } from '../ui/help-choice.js';
import { hint, panel } from '../ui/layout.js';

/** @param {League} league */
export const isFull = ({ standings }) => standings.length >= MOST_PLAYERS;

/**
 * Offers a place in an open league. Joining needs a tap, so that a chat app's link preview cannot take one.
 *
 * @param {League} league
 * @param {Preferences} [own] The visitor's usual choices, if they have any.
 */
export function joinPanel(league, own) {
  const text = t.league.join;
  if (isFull(league)) return panel(text.full, hint(text.refusals.league_full));
  if (league.settings.rated && account()?.guest !== false) return panel(text.title, accountNeeded(text.refusals.guest));

  const usual = own ?? choicesForClock(league.settings);
  /** @param {Record<string, string>} values */
  const action = ({ help }) => {
    const changed = HELP_LEVELS.find((level) => level === help && level !== helpOf(usual));
    return joinLeague(league, changed ? HELP[changed] : usual);
  };
  const signIn = link(returningHere('/sign-in'), t.waiting.signInFirst);
  return panel(
    text.title,
    isOrganiser(league) && hint(text.organiser),
    form({ submit: text.submit, action, refusals: text.refusals }, helpChoice(league.settings, helpOf(usual))),
    !account() && hint(t.waiting.asGuest, ' ', signIn),
  );
}
