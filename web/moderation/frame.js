/** @import {Child} from '../lib/dom.js' */
import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { useStyles } from '../lib/styles.js';
import { t } from '../text/moderation.js';

useStyles('players');
useStyles('moderation');

/**
 * Returns a screen with the switch between the moderator's sections on top.
 *
 * @param {keyof typeof t.moderation.sections} current
 * @param {Child[]} content
 */
export function moderationPage(current, ...content) {
  const { title, sections } = t.moderation;
  const tabs = Object.entries(sections).map(([name, label]) =>
    link(`/moderation/${name}`, label, { 'aria-current': name === current && 'true' }),
  );
  const page = h(
    'div',
    { class: 'page moderation' },
    h('h1', {}, title),
    h('div', { class: 'switch' }, tabs),
    ...content,
  );
  return { title: `${sections[current]} · ${title}`, content: page };
}
