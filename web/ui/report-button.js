/**
 * @import {Attributes, Child} from '../lib/dom.js'
 * @import {Subject} from '../moderation/report-dialog.js'
 */
import { t } from '../text/common.js';
import { button } from './controls.js';
import { onDemand } from './on-demand.js';

/**
 * @param {Subject} subject
 * @param {Child} [label]
 * @param {Attributes} [attributes]
 */
export function reportButton(subject, label = t.common.report, attributes = { id: 'report' }) {
  const open = async () => (await onDemand(import('../moderation/report-dialog.js'))).openReportDialog(subject);
  return button(label, open, attributes);
}
