import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { useTable } from './support/browser.js';
import {
  disappears,
  holdTimers,
  legalCards,
  matchId,
  openSection,
  press,
  recordWrites,
  releaseTimers,
  sees,
  toastsShown,
} from './support/page.js';

/** Waits until a control can be tapped, and returns the point that a finger would aim at. */
async function aimAt(control) {
  await control.click({ trial: true });
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function assertCovers(control, [x, y]) {
  const box = await control.boundingBox();
  assert.ok(box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height, 'it is under the finger');
}

/** Returns once the page has sent whatever an earlier tap made it send. */
const afterRequests = (page) => page.evaluate(() => fetch('/healthz').then(() => {}));

describe('a tap lands only on what it was aimed at', () => {
  const { server, visit } = useTable();

  it('removes one row on a double tap', async () => {
    const me = await server.register('tidy');
    for (const name of ['a', 'b', 'c']) await server.call(me, 'POST', '/v1/me/tokens', { name });
    // The page is too short to scroll, so the next row moves up when one goes.
    const page = await visit('/account', { as: me, viewport: { width: 360, height: 1400 } });
    const revoke = (await openSection(page, 'Personal tokens')).getByRole('button', { name: 'Revoke' });
    const finger = await aimAt(revoke.first());
    const writes = recordWrites(page);

    await holdTimers(page);
    await page.mouse.click(...finger);
    await disappears(revoke.nth(2));
    await assertCovers(revoke.first(), finger);
    await page.mouse.click(...finger);
    await afterRequests(page);
    assert.equal(writes.length, 1);

    await releaseTimers(page);
    await revoke.first().click();
    await disappears(revoke.nth(1));
    assert.equal((await server.call(me, 'GET', '/v1/me/tokens')).items.length, 1);
  });

  it('does not join a table that a refresh has just moved under the finger, and shows a rated one first', async () => {
    const [wanted, intruder] = await server.registerPair('table');
    await server.call(wanted, 'POST', '/v1/matches');
    const page = await visit('/lobby', { as: await server.register('joiner') });
    const finger = await aimAt(page.getByRole('button', { name: 'Join table-0' }));
    const writes = recordWrites(page);

    await holdTimers(page);
    await server.call(intruder, 'POST', '/v1/matches');
    await page.evaluate(() => dispatchEvent(new Event('online')));
    await assertCovers(page.getByRole('button', { name: 'Join table-1' }), finger);
    await page.mouse.click(...finger);
    await afterRequests(page);
    assert.match(page.url(), /\/lobby$/);

    await releaseTimers(page);
    const rated = await server.call(intruder, 'POST', '/v1/matches', { rated: true });
    await page.locator(`#join-${rated.id}`).click();
    await sees(page, 'table-1 invites you to play');
    assert.deepEqual(writes, []);
    await press(page, 'Take your seat');
    await page.locator('.table').waitFor();
    assert.equal(matchId(page), rated.id);
  });

  it('says nothing about the second tap on a card, and confirms no dialog that opens under the finger', async () => {
    const [other, me] = await server.registerPair('twice');
    const match = await server.startMatch(other, me);
    const page = await visit(`/match/${match.id}`, { as: me });
    const finger = await aimAt(legalCards(page).nth(4));
    const writes = recordWrites(page);
    await page.mouse.click(...finger);
    await sees(page, 'Waiting for twice-0');
    await disappears(page.locator('.fan.tap-guard'));
    await page.mouse.click(...finger);

    const resign = await aimAt(page.getByRole('button', { name: 'Resign' }));
    await holdTimers(page);
    await page.mouse.click(...resign);
    await page.getByRole('dialog').getByRole('button', { name: 'Resign' }).click({ force: true });
    await afterRequests(page);
    assert.equal(await page.getByRole('dialog').count(), 1);
    assert.deepEqual(writes, [`POST /v1/matches/${match.id}/moves`]);
    assert.deepEqual(await toastsShown(page), []);
  });
});
