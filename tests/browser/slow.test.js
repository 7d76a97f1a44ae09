import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { useTable } from './support/browser.js';
import {
  assertAccessible,
  disappears,
  follow,
  holdTimers,
  legalCards,
  matchId,
  navigate,
  openSection,
  play,
  press,
  runTimersUntil,
  sees,
  showsToast,
  submit,
} from './support/page.js';
import { PASSWORD } from './support/server.js';

describe('a slow match', () => {
  const { server, visit, allow } = useTable();
  const choicesIn = ({ you }) => [you.auto_play, you.plan.follow, you.plan.discard];

  it('takes each player’s choice of help, and sends it again with a rematch', async () => {
    const players = await server.registerPair('help');
    const host = await visit('/', { as: players[0] });
    await press(host, 'Invite link');
    const chosen = () => host.locator('.choices label:has(:checked)').innerText();
    await host.getByLabel('Clock').first().selectOption('2 minutes a move');
    assert.match(await chosen(), /^Ask me for every card\s*$/);
    assert.doesNotMatch(await host.getByRole('dialog').innerText(), /visit/);
    assert.equal(await host.getByLabel('Allow vacations').isVisible(), false);
    await host.getByLabel('Clock').first().selectOption('8 hours a move');
    assert.match(await chosen(), /^Ask me only to lead\s+About 5 visits/);
    await host.getByLabel('Allow vacations').uncheck();
    await host.getByLabel('Reserve time').selectOption('1 day');
    await press(host, 'Make the link');

    const friend = await visit(await host.locator('.copy-box code').innerText(), { as: players[1] });
    await sees(friend, '1 day in reserve · No vacations');
    await friend.getByLabel(/Follow suit for me\s*About 18 visits/).check();
    await press(friend, 'Take your seat');
    await sees(friend, 'Follows suit');
    await server.resign(players[0], { id: matchId(host) });
    await press(host, 'Rematch');
    await sees(host, 'Waiting for help-1');
    await friend.goto(host.url());
    await press(friend, 'Accept');
    await sees(friend, 'Follows suit');
    assert.deepEqual(choicesIn(await server.view(players[0], matchId(host))), [true, 'cheapest', 'lowest']);
    assert.deepEqual(choicesIn(await server.view(players[1], matchId(host))), [true, 'cheapest', 'ask']);
  });

  it('starts each new match from the default that the player saved', async () => {
    const [me, other] = await server.registerPair('usual');
    const page = await visit('/rules', { as: me });
    const chosen = () => page.locator('.choices label:has([type=radio]:checked)').innerText();
    const saveDefault = async (...labels) => {
      await navigate(page, '/account');
      const section = await openSection(page, 'New matches');
      for (const label of labels) await section.getByLabel(label).check();
      await submit(section);
      await showsToast(page, 'Your choice is saved.');
    };
    const choicesAfter = async (label) => {
      await press(page, label);
      await page.locator('.table, .copy-box').waitFor();
      return choicesIn(await server.view(me, matchId(page)));
    };

    await saveDefault('Follow suit for me');
    const { auto_play, follow: following, discard } = await server.call(me, 'GET', '/v1/me/settings');
    assert.deepEqual([auto_play, following, discard], [true, 'cheapest', 'ask']);
    await navigate(page, '/');
    await press(page, 'Invite link');
    assert.match(await chosen(), /^Follow suit for me/);
    assert.deepEqual(await choicesAfter('Make the link'), [true, 'cheapest', 'ask']);

    await saveDefault('Ask me for every card', 'Except when only one is legal');
    const { invite_code } = await server.call(other, 'POST', '/v1/matches', { private: true });
    await navigate(page, `/join/${invite_code}`);
    assert.deepEqual(await choicesAfter('Take your seat'), [true, 'ask', 'ask']);

    // The server stores the last two alike.
    for (const [label, expected] of [
      ['Ask me for every card', [false, 'ask', 'ask']],
      ['Go by the clock', [true, 'cheapest', 'lowest']],
    ]) {
      await server.call(me, 'PATCH', '/v1/me/settings', { auto_play: false });
      await saveDefault(label);
      const { id } = await server.call(other, 'POST', '/v1/matches', { opponent: me.account.id });
      await navigate(page, `/match/${id}`);
      assert.deepEqual(await choicesAfter('Accept'), expected);
    }
  });

  it('saves only the list that was touched, so that it cannot bring back leads that play has dropped', async () => {
    const players = await server.registerPair('edit');
    const { id } = await server.startMatch(...players);
    const [lead, discard] = (await server.view(players[0], id)).you.cards;
    await server.call(players[0], 'PUT', `/v1/matches/${id}/plan`, { hand_number: 1, leads: [lead] });

    const page = await visit(`/match/${id}`, { as: players[0] });
    await page.locator('#plan').click();
    await page.getByLabel('Discards').check();
    await page.locator(`#pick-${discard}`).click();
    const sent = page.waitForRequest(/\/plan$/);
    await press(page, 'Save the plan');
    await disappears(page.getByRole('dialog'));
    assert.deepEqual((await sent).postDataJSON(), { hand_number: 1, discards: [discard] });
    const { plan } = (await server.view(players[0], id)).you;
    assert.deepEqual([plan.leads, plan.discards], [[lead], [discard]]);
  });

  it('sets a plan by taps, shows it after a reload, and replays what it played', async () => {
    const players = await server.registerPair('plan');
    const { id } = await server.startMatch(...players);
    const [mine, theirs] = await Promise.all(players.map(async (who) => (await server.view(who, id)).you.cards));
    // Two hands of ten may share no suit, and then any reply is legal.
    const led = theirs.find((card) => mine.some((own) => own[1] === card[1])) ?? theirs[0];
    const reply = mine.findLast((card) => card[1] === led[1]) ?? mine[0];
    const [first, second, third] = mine.filter((card) => card !== reply);

    const page = await visit(`/match/${id}`, { as: players[0] });
    const tap = async (...cards) => {
      for (const card of cards) await page.locator(`#pick-${card}`).click();
    };
    await page.locator('#plan').click();
    await tap(first, second, first, third);
    await page.getByLabel('Discards').check();
    await tap(first);
    await page.getByLabel('Replies').check();
    await tap(led, reply);
    await assertAccessible(page);
    await press(page, 'Save the plan');
    await disappears(page.getByRole('dialog'));
    await press(page, 'Change when I am asked');
    await page.getByLabel('Ask me only to lead').check();
    await press(page, 'Save the plan');
    await page.locator('label:has-text("forced") :checked').waitFor();
    const cards = { leads: [second, third], discards: [first], replies: [{ led, card: reply }] };
    const plan = { follow: 'cheapest', discard: 'lowest', hand_number: 1, ...cards };
    assert.deepEqual((await server.view(players[0], id)).you.plan, plan);

    await page.reload();
    await sees(page, '4 cards set');
    const tags = await page.locator('.near .slot').evaluateAll((slots) => slots.map((slot) => slot.dataset.tag));
    assert.deepEqual(tags.filter(Boolean).sort(), ['D1', 'L1', 'L2', 'R']);
    assert.equal(await page.locator('.plan-summary .chip').count(), 5);

    await follow(page, 'Rules');
    await sees(page, 'How to play');
    const { version } = await server.view(players[1], id);
    let match = await server.call(players[1], 'POST', `/v1/matches/${id}/moves`, {
      card: led,
      expected_version: version,
    });
    assert.equal(match.hand.tricks[0].reply, reply);
    while (match.hand.number === 1) match = await server.move(id, players);

    await holdTimers(page);
    await page.goBack();
    await sees(page, 'Since your last visit');
    await sees(page.locator('.progress'), '1/4');
    await runTimersUntil(page, '.caption', /the trick$/);
    await page.getByRole('button', { name: 'Skip' }).press('Enter');
    await legalCards(page).first().waitFor();
    assert.equal(await page.locator('.progress b').innerText(), '2/4');

    await page.reload();
    await page.locator('.caption:not(:empty)').waitFor();
    assert.equal(await page.locator('.caption').innerText(), 'Your turn: lead any card');

    const setHidden = (hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    };
    await page.evaluate(setHidden, true);
    await server.move(id, players);
    await server.move(id, players);
    await server.resign(players[1], { id });
    await sees(page, 'You won');
    await holdTimers(page);
    await page.evaluate(setHidden, false);
    await sees(page, 'Since your last visit');
    // The match is over, so the opponent's cards are open. At full size they would cover the trick.
    const width = async (card) => (await page.locator(card).first().boundingBox()).width;
    assert.ok((await width('.far .card:not(.back)')) < 0.8 * (await width('.near .card')));
    await page.getByRole('button', { name: 'Skip' }).press('Enter');
    await sees(page, 'You won');
  });

  it('closes the choice of help when its match ends', async () => {
    const players = await server.registerPair('late');
    const match = await server.startMatch(...players);
    const page = await visit(`/match/${match.id}`, { as: players[0] });
    await press(page, 'Change when I am asked');
    await sees(page, 'Ask me only to lead');
    await server.resign(players[1], match);
    await disappears(page.getByRole('dialog'));
  });

  it('skips the cards that arrive during a replay along with it', async () => {
    const players = await server.registerPair('hasty');
    const { id } = await server.startMatch(...players);
    const page = await visit(`/match/${id}`, { as: players[1] });
    await legalCards(page).first().waitFor();
    await follow(page, 'Rules');
    await sees(page, 'How to play');
    await server.playUntil(id, players, ({ last_trick }) => last_trick);
    // No pause ends from here on, so only Skip can bring the table up to date.
    await holdTimers(page);
    await page.goBack();
    await page.locator('.near .slot').nth(8).waitFor();
    await server.playUntil(id, players, ({ hand }) => hand.tricks.length === 4);
    await server.resign(players[0], { id });
    const store = await page.evaluateHandle(() => window.importFromTable('api/store.js'));
    await page.waitForFunction(([{ latestOf }, match]) => latestOf(match).result, [store, { id }]);
    await page.getByRole('button', { name: 'Skip' }).press('Enter');
    await sees(page, 'You won');
  });

  it('starts a vacation, shows its end to the opponent, and asks a guest to keep the account', async () => {
    const guest = await server.guest();
    const me = await server.register('tourist');
    const { id } = await server.startMatch(me, guest);
    const theirs = await visit(`/match/${id}`, { as: guest, locale: 'vi-VN', timezoneId: 'UTC' });
    await play(theirs, 1);
    await press(theirs, 'Trước khi rời đi');
    await sees(theirs, 'Safari sẽ xóa nó');

    const page = await visit('/account', { as: me, timezoneId: 'Asia/Ho_Chi_Minh' });
    await follow(page, 'Vacation');
    const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
    allow(/status of 4/);
    await submit(page, { until: `${inDays(9)}T18:30` });
    await sees(page, 'You do not have that much vacation left.');
    await submit(page, { until: `${inDays(3)}T18:30` });
    await sees(page, /You are away until .*6:30 PM/);
    await sees(theirs, /tourist nghỉ phép đến 11:30 .*Đồng hồ của họ dừng/);
    await press(page, 'I am back');
    await sees(theirs, 'Đang chờ tourist');
    await follow(theirs, 'Giữ tài khoản này');
    assert.match(theirs.url(), /\/register\?next=/);
  });

  it('shows a vacation in the opponent’s list, and asks before a card ends it', async () => {
    const [other, me] = await server.registerPair('beach');
    const { id, version } = await server.startMatch(other, me);
    await server.call(me, 'PUT', '/v1/me/vacation', { until: new Date(Date.now() + 2 * 86_400_000).toISOString() });
    const theirs = await visit('/', { as: other });
    await sees(theirs, 'On vacation until');

    const page = await visit(`/match/${id}`, { as: me });
    await play(page, 1);
    await sees(page, 'End your vacation?');
    await press(page, 'Cancel');
    await play(page, 1);
    await sees(page, 'End your vacation?');
    assert.equal((await server.view(me, id)).version, version);
    await press(page, 'Play the card');
    await disappears(theirs.getByText('On vacation until'));
    assert.equal((await server.view(me, id)).version, version + 1);
  });

  it('resigns the matches of a guest who signs in to another account, after saying so', async () => {
    const guest = await server.guest();
    const [other] = await server.registerPair('left');
    const { id } = await server.startMatch(other, guest);
    const theirs = await visit(`/match/${id}`, { as: other });
    const page = await visit('/sign-in', { as: guest });
    allow(/status of 401/);
    await submit(page, { username: 'left-1', password: 'not the password' });
    await sees(page, 'Its matches in play are resigned');
    await press(page, 'Leave it');
    await sees(page, 'That username and password do not match.');
    assert.equal((await server.view(guest, id)).status, 'active');

    await submit(page, { password: PASSWORD });
    await press(page, 'Leave it');
    await sees(theirs, `${guest.account.username} resigned.`);
  });

  it('saves quiet hours and muted notices', async () => {
    const me = await server.register('sleeper');
    const page = await visit('/account', { as: me, timezoneId: 'Europe/Paris' });
    const section = await openSection(page, 'Notifications');
    await sees(page, 'Notifications need an address that starts with https://.');
    for (const label of [
      'A match ends',
      'An opponent writes',
      'its next season',
      'A league starts',
      'A league finishes',
    ])
      await section.getByLabel(label).uncheck();
    await submit(section, { quiet_from: '22:00' });
    await sees(page, 'Give both times, or neither.');
    await submit(section, { quiet_until: '07:30' });
    await showsToast(page, 'Your choices are saved.');
    const { muted, time_zone, quiet_from, quiet_until } = await server.call(me, 'GET', '/v1/me/settings');
    assert.deepEqual([time_zone, quiet_from, quiet_until], ['Europe/Paris', '22:00', '07:30']);
    assert.deepEqual(muted.sort(), [
      'league.finished',
      'league.opened',
      'league.started',
      'match.ended',
      'match.message',
    ]);

    await server.call(me, 'PATCH', '/v1/me/settings', { time_zone: 'Asia/Tokyo', quiet_until: '22:00' });
    await page.reload();
    assert.equal(await section.locator('[name=time_zone]').inputValue(), 'Asia/Tokyo');
  });
});
