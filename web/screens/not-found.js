import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { currentPath } from '../lib/urls.js';
import { t } from '../text/not-found.js';
import { notice } from '../ui/layout.js';

export function notFoundScreen() {
  const isInvite = /^\/join\/?$/.test(currentPath());
  return notice(
    t.notFound.title,
    h('p', {}, isInvite ? t.notFound.noCode : t.notFound.about),
    isInvite && link('/lobby', t.common.typeCode, { class: 'button' }),
    link('/', t.common.home, { class: 'button primary' }),
  );
}
