import { fetchServerInfo } from '../api/server.js';
import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { t } from '../text/about.js';
import { hint, page, panel } from '../ui/layout.js';
import { contactLink, policyLinks } from '../ui/operator.js';

useStyles('moderation');

export async function aboutScreen() {
  const server = await fetchServerInfo();
  const { announcement, version } = server;
  const content = page(
    t.common.about,
    panel(t.about.contact, h('p', {}, contactLink(server) ?? t.about.noContact), policyLinks(server)),
    announcement && panel(t.about.announcement, h('p', { class: 'quoted', dir: 'auto' }, announcement.text)),
    panel(t.about.abuse, h('p', {}, t.about.howToReport)),
    hint(t.name, ' · ', t.about.version(version)),
  );
  return { title: t.common.about, content };
}
