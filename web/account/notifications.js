/** @import {Schemas} from '../api/types.js' */
import { get, write } from '../api/client.js';
import { Problem } from '../api/http.js';
import { messagesAreOn } from '../api/server.js';
import { pushChanged, pushState, turnPushOff, turnPushOn } from '../app/push.js';
import { h } from '../lib/dom.js';
import { t } from '../text/notifications.js';
import { button, checkbox } from '../ui/controls.js';
import { field, form, select } from '../ui/form.js';
import { hint } from '../ui/layout.js';
import { liveView } from '../ui/live-view.js';
import { toast } from '../ui/toasts.js';
import { section } from './section.js';
import { preferredZone } from './time-zone.js';

/** @param {AbortSignal} signal */
export async function notificationsSection(signal) {
  const [device, settings] = await Promise.all([
    liveView(pushState, deviceSwitch, { signal }),
    liveView(fetchSettings, settingsForm, { signal }),
  ]);
  // If this fails, the next poll shows the state.
  pushChanged.listen(() => device.refresh().catch(() => {}), signal);
  return section(t.notifications, device.element, settings.element);
}

/** The other settings are left out, or saving them would draw this form again and lose what was typed. */
async function fetchSettings() {
  const { muted, time_zone, quiet_from, quiet_until } = await get('/v1/me/settings');
  return { muted, time_zone, quiet_from, quiet_until, hasMessages: await messagesAreOn() };
}

/** @param {Awaited<ReturnType<typeof pushState>>} state */
function deviceSwitch(state) {
  return [
    h('p', {}, t.push.states[state]),
    state === 'off' && button(t.push.turnOn, turnPushOn, { id: 'push-switch' }),
    state === 'on' && button(t.push.turnOff, turnPushOff, { id: 'push-switch' }),
  ];
}

/** @param {Awaited<ReturnType<typeof fetchSettings>>} settings */
function settingsForm({ muted, time_zone, quiet_from, quiet_until, hasMessages }) {
  const text = t.notifications;
  const labels = new Map(Object.entries(text.types).filter(([type]) => hasMessages || type !== 'match.message'));
  const isQuiet = quiet_from !== quiet_until;
  const zone = preferredZone({ time_zone, quiet_from, quiet_until });
  const zones = [...new Set([zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();

  /** @param {Record<string, string>} values */
  async function action(values) {
    if (Boolean(values.quiet_from) !== Boolean(values.quiet_until)) throw new Problem('one_time_only');
    // While messages are off, the form has no box for them, and that choice stays as it is.
    const unknown = muted.filter((type) => !labels.has(type));
    const unticked = [...labels.keys()].filter((type) => !(type in values));
    await write('PATCH', '/v1/me/settings', {
      muted: /** @type {Schemas['SettingsChange']['muted']} */ ([...unknown, ...unticked]),
      time_zone: values.time_zone,
      quiet_from: values.quiet_from || '00:00',
      quiet_until: values.quiet_until || '00:00',
    });
    toast(text.saved);
  }

  const types = [...labels].map(([name, label]) => checkbox(label, { name, checked: !muted.includes(name) }));
  const times = h(
    'div',
    { class: 'pair' },
    field(text.from, { name: 'quiet_from', type: 'time', value: isQuiet && quiet_from }),
    field(text.until, { name: 'quiet_until', type: 'time', value: isQuiet && quiet_until }),
  );
  const zoneField = select(
    text.zone,
    'time_zone',
    zones.map((name) => [name, name.replaceAll('_', ' ')]),
    zone,
  );
  return form(
    { submit: text.save, action, refusals: text.refusals },
    h('fieldset', { class: 'choices' }, h('legend', {}, text.which), types),
    h('fieldset', { class: 'choices' }, h('legend', {}, text.quiet), hint(text.quietHint), times, zoneField),
  );
}
