/** @import {Match} from './types.js' */

/** Tells whether a player's vacation stops their clock in a match. @param {Match} match */
export function pausesForVacation({ settings, players }) {
  return settings.allow_vacation && settings.turn_seconds >= 3600 && !players.some(({ bot }) => bot);
}
