/** @import {Match} from './types.js' */
import { get, postOnce, write } from './client.js';
import { remember } from './store.js';

/** @type {(id: string) => Promise<Match>} */
export const fetchMatch = (id) => get(`/v1/matches/${id}`).then(remember);

/** @param {Match} match */
export const cancelMatch = (match) => postOnce(`/v1/matches/${match.id}/cancel`).then(remember);

/** @param {Match} match */
export const resign = (match) => postOnce(`/v1/matches/${match.id}/resign`).then(remember);

/** @type {(match: Match, auto_play: boolean) => Promise<Match>} */
export const setAutoPlay = (match, auto_play) =>
  write('PATCH', `/v1/matches/${match.id}/you`, { auto_play }).then(remember);
