/** @import {League} from '../api/types.js' */
import { dayAndMinute } from '../text/format.js';
import { textFor } from '../text/language.js';
import { t } from '../text/leagues.js';

/** Says how far a league has got. @param {League} league */
export function describeStage({ status, ends_at }) {
  return status === 'running' && ends_at ? t.league.endsBy(dayAndMinute(ends_at)) : textFor(t.league.stages, status);
}
