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
  openSection,
  play,
  press,
  sees,
  showsToast,
  submit,
} from './support/page.js';

describe('a slow match', () => {
  const { server, visit, allow } = useTable();
  const view = (who, id) => server.call(who, 'GET', `/v1/matches/${id}`);
  const choicesIn = ({ you }) => [you.auto_play, you.plan.follow, you.plan.discard];

  it('takes each player’s choice of help, and sends it again with a rematch', async () => {
    const players = await server.registerPair('help');
    const host = await visit('/', { as: players[0] });
    await press(host, 'Invite link');
    const chosen = () => host.locator('.choices label:has(:checked)').innerText();
    await host.getByLabel('Clock').first().selectOption('2 minutes a move');
    assert.match(await chosen(), /^Ask me for every card\s+About 35 visits/);
    assert.equal(await host.getByLabel('Allow vacations').isVisible(), false);
    await host.getByLabel('Clock').first().selectOption('8 hours a move');
    assert.match(await chosen(), /^Ask me only to lead\s+About 5 visits/);
    await host.getByLabel('Allow vacations').uncheck();
    await press(host, 'Make the link');

    const friend = await visit(await host.locator('.copy-box code').innerText(), { as: players[1] });
    await sees(friend, 'No vacations');
    await friend.getByLabel('Follow suit for me').check();
    await press(friend, 'Take your seat');
    await sees(friend, 'Follows suit');
    await server.resign(players[0], { id: matchId(host) });
    await press(host, 'Rematch');
    await sees(host, 'Waiting for help-1');
    await friend.goto(host.url());
    await press(friend, 'Accept');
    await sees(friend, 'Follows suit');
    assert.deepEqual(choicesIn(await view(players[0], matchId(host))), [true, 'cheapest', 'lowest']);
    assert.deepEqual(choicesIn(await view(players[1], matchId(host))), [true, 'cheapest', 'ask']);
  });

  it('sets a plan by taps, shows it after a reload, and replays what it played', async () => {
    const players = await server.registerPair('plan');
    const { id } = await server.startMatch(...players);
    const [mine, theirs] = await Promise.all(players.map(async (who) => (await view(who, id)).you.cards));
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
    assert.deepEqual((await view(players[0], id)).you.plan, plan);

    await page.reload();
    await sees(page, '4 cards set');
    const tags = await page.locator('.near .slot').evaluateAll((slots) => slots.map((slot) => slot.dataset.tag));
    assert.deepEqual(tags.filter(Boolean).sort(), ['D1', 'L1', 'L2', 'R']);
    assert.equal(await page.locator('.plan-summary .chip').count(), 5);

    await follow(page, 'Rules');
    await sees(page, 'How to play');
    const { version } = await view(players[1], id);
    let match = await server.call(players[1], 'POST', `/v1/matches/${id}/moves`, {
      card: led,
      expected_version: version,
    });
    assert.equal(match.hand.tricks[0].reply, reply);
    while (match.hand.number === 1) match = await server.move(id, players);

    await holdTimers(page);
    await page.goBack();
    await sees(page, 'Since your last visit');
    await page.locator('.near .slot').nth(9).waitFor();
    assert.equal(await page.locator('.progress b').innerText(), '1/4');
    // Each pause is ended by hand, so that the replay cannot run out before Skip is pressed.
    await page.waitForFunction(() => {
      if (/the trick$/.test(document.querySelector('.caption').textContent)) return true;
      window.heldTimers.splice(0).forEach((start) => start());
      return false;
    });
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
    await page.getByRole('button', { name: 'Skip' }).press('Enter');
    await sees(page, 'You won');
  });

  it('starts a vacation, shows its end to the opponent, and asks a guest to keep the account', async () => {
    const guest = await server.call(undefined, 'POST', '/v1/auth/guest');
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

  it('saves quiet hours and muted notices', async () => {
    const me = await server.register('sleeper');
    const page = await visit('/account', { as: me, timezoneId: 'Europe/Paris' });
    const section = await openSection(page, 'Notifications');
    await sees(page, 'Notifications need an address that starts with https://.');
    await section.getByLabel('A match ends').uncheck();
    await submit(section, { quiet_from: '22:00' });
    await sees(page, 'Give both times, or neither.');
    await submit(section, { quiet_until: '07:30' });
    await showsToast(page, 'Your choices are saved.');
    const { muted, time_zone, quiet_from, quiet_until } = await server.call(me, 'GET', '/v1/me/settings');
    assert.deepEqual([muted, time_zone, quiet_from, quiet_until], [['match.ended'], 'Europe/Paris', '22:00', '07:30']);
  });
});
