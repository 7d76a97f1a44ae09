import { get } from './client.js';
import { unlessCode } from './http.js';
import { serverInfo } from './server.js';

export const emailIsOn = async () => (await serverInfo()).email;

/** Returns the account's verified address, if the server has email and the account has one. */
export async function fetchEmail() {
  if (!(await emailIsOn())) return undefined;
  return get('/v1/me/email').catch(unlessCode('not_found'));
}
