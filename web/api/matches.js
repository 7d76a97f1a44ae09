/** @import {Match} from './types.js' */
import { get, postOnce, write } from './client.js';
import { Problem } from './http.js';
import { remember } from './store.js';

/** @type {(id: string) => Promise<Match>} */
export const fetchMatch = (id) => get(`/v1/matches/${id}`).then(remember);

/** @type {(code: string) => Promise<Match>} */
export const fetchInvite = (code) =>
  get(`/v1/invites/${code}`).catch((error) => {
    throw error.code === 'not_found' ? new Problem('unknown_invite') : error;
  });

/** @param {Match} match */
export const cancelMatch = (match) => postOnce(`/v1/matches/${match.id}/cancel`).then(remember);

/** @param {Match} match */
export const resign = (match) => postOnce(`/v1/matches/${match.id}/resign`).then(remember);

/** @type {(match: Match, auto_play: boolean) => Promise<Match>} */
export const setAutoPlay = (match, auto_play) =>
  write('PATCH', `/v1/matches/${match.id}/you`, { auto_play }).then(remember);
