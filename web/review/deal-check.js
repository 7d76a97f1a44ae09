/** @import {MatchRecord} from '../api/types.js' */
import { checkDeal } from '../deal/check.js';
import { noteOf } from '../deal/notes.js';
import { h } from '../lib/dom.js';
import { t } from '../text/review.js';
import { openDialog } from '../ui/dialog.js';
import { icon } from '../ui/icon.js';
import { hint } from '../ui/layout.js';

/** @param {MatchRecord} record */
export function openDealCheck(record) {
  const { verdict, steps } = checkDeal(record, noteOf(record.match.id));
  const { commitment, secret, entropy } = record.match.fairness;
  const passed = verdict !== 'failed';

  const lines = steps.map(([step, ok]) =>
    h('li', { class: ok ? 'passed' : 'failed' }, icon(ok ? 'check' : 'close'), t.check.steps[step][ok ? 0 : 1]),
  );
  const values = [
    [t.check.commitment, commitment],
    [t.check.secret, secret],
    ...record.match.players.map(({ seat, username }) => [t.check.entropyOf(username), entropy[seat] || t.common.none]),
  ].map(([name, value]) => [h('dt', {}, name), h('dd', {}, h('code', {}, value))]);

  openDialog(
    passed ? t.check.passed : t.check.failed,
    h('ul', { class: 'checks' }, lines),
    h('p', { class: `verdict ${passed ? 'passed' : 'failed'}` }, t.check.verdicts[verdict]),
    passed && !steps.some(([step]) => step === 'seen') && hint(t.check.unseen),
    passed && hint(t.check.limit),
    h('details', {}, h('summary', {}, t.check.values), h('dl', {}, values)),
  );
}
