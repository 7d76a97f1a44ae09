/** @import {Player} from '../api/types.js' */
import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { t } from '../text/players.js';

useStyles('rows');

/** Draws a tag for a player who is banned or is a moderator. @param {Player} player */
export function playerMark({ banned, moderator }) {
  if (banned) return h('span', { class: 'tag loss' }, t.player.banned);
  return moderator && h('span', { class: 'tag win' }, t.player.moderator);
}
