import { Problem } from '../api/http.js';
import { similarNames } from '../api/players.js';
import { t } from '../text/common.js';
import { field, form } from './form.js';

/**
 * Draws a form that asks for a player's name, and suggests who was meant if there is no such player.
 *
 * @param {{submit: string, refusals: Record<string, string>}} text
 * @param {(name: string) => Promise<unknown>} act
 */
export function nameForm({ submit, refusals }, act) {
  /** @param {Record<string, string>} values */
  const action = ({ player }) => {
    if (!player.trim()) throw new Problem('not_found');
    return act(player.trim());
  };
  /** @type {(typed: string, problem: Problem) => Promise<string[]> | string[]} */
  const find = (typed, problem) => (problem.code === 'not_found' ? similarNames(typed) : []);
  const options = { submit, action, clears: true, refusals, suggestions: { field: 'player', find } };
  return form(options, field(t.common.username, { name: 'player' }));
}
