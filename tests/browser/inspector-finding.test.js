// All that is recorded can be found, with the mouse or the keyboard.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listed, pick, polls, startArena, textOf, watchArena } from './arena.js';
import { shows } from './support.js';

test('rejections never push transitions out', async (t) => {
  const { game, page } = await watchArena(t, { before: ['jump', 'land', 'nag 3000', 'hits 3000'] });
  for (let round = 0; round < 6; round++) {
    await game.play('nag 1000', 'hits 1000');
    await polls(page);
  }
  await page.locator('#search').fill('=>');
  await shows(page, '#extent', '2 lines');
  await shows(page, '#log .fired', 'Ground + Jump => Air');
});

test('events that are rejected in turn are counted, not listed', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('nag 20', 'jump');
  await shows(page, '#log', 'Ground + Jump');
  assert.equal(await page.locator('#log .rejected', { hasText: ', 20 times' }).count(), 2);
});

test('every rejection that is kept can be reached', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('hits 700', 'hops 20');
  await shows(page, '#extent', 'of 741');
  await page.locator('#only-rejected').check();
  const seen = [];
  for (let turn = 0; turn < 4; turn++) {
    seen.push(...(await page.locator('#log .summary').allTextContents()));
    await page.keyboard.press('.');
  }
  assert.deepEqual(
    seen.map((line) => Number(line.match(/\d+/))),
    [...Array(700).keys()].reverse(),
  );
  assert.equal(await page.locator('#older').getAttribute('aria-disabled'), 'true');
});

test('the one enemy that is Aware is found among 2,000', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('spawn 2002', 'see 1500', 'see 7', 'see 7');
  await shows(page, '#states', 'AwareOfNoise 1');
  const counts = await page.locator('#states button').allTextContents();
  assert.deepEqual(counts, ['Unaware 2000', 'Aware 1', 'AwareOfNoise 1']);
  const found = async (filter) => {
    await page.locator('#filter').fill(filter);
    return page.locator('#instances [data-instance]').allTextContents();
  };
  assert.deepEqual(await found('Aware'), ['Enemy #1503 Aware']);
  assert.deepEqual(await found('enemy aware'), ['Enemy #1503 Aware']);
  assert.deepEqual(await found('awa'), ['Enemy #10 AwareOfNoise', 'Enemy #1503 Aware']);
  assert.deepEqual(await found('#77'), ['Enemy #77 Unaware']);

  await page.getByRole('button', { name: 'Unaware 2000' }).click();
  await page.getByRole('button', { name: 'and 1960 more' }).click();
  assert.equal(await listed(page, 'Unaware').count(), 240);
});

for (const [what, commands, before, after] of [
  ['the second of three with one name', ['spawn 3', 'name'], 'slime #4', 'slime #5'],
  ['one without a name', ['spawn 3'], 'Enemy #5', 'Enemy #6'],
]) {
  test(`after a restart with an edited table, ${what} is selected again`, async (t) => {
    const { game, page } = await watchArena(t);
    await game.play(...commands);
    await pick(page, before);
    await game.stop();
    const again = await startArena(t, new URL(game.url).port, 'edited');
    await shows(page, '#notice', 'Waiting for');
    await again.play(...commands);
    await shows(page, '#instances [aria-current="true"]', after);
    await shows(page, '#covered', 'of 5 rows');
  });
}

test('a pause outlasts a restart, and the selection outlasts the pause', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('jump');
  await listed(page, 'fighter #2 Air').waitFor();
  await page.keyboard.press('p');
  await game.stop();
  await startArena(t, new URL(game.url).port, 'edited');
  await shows(page, '#status', 'has restarted');
  await listed(page, 'fighter #2 Air').waitFor();
  await page.keyboard.press('p');
  await shows(page, '#instances [aria-current="true"]', 'fighter #3 Ground');
});

test('Tab reaches every control, with visible focus', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('spawn 3', 'name', 'jump', 'hit 1');
  await pick(page, 'slime #3');
  await game.play('kill 0');
  await page.locator('#notice button').first().waitFor();
  const all = page.locator(':is(button, input, select, summary, [tabindex]):visible');
  await page.locator('#pause').focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Shift+Tab');
  const reached = new Set();
  for (let count = await all.count(); count > 0; count--) {
    const focused = (controls) => [
      controls.indexOf(document.activeElement),
      getComputedStyle(document.activeElement).outline,
    ];
    const [index, outline] = await all.evaluateAll(focused);
    assert.match(outline, /solid 2px|2px solid/);
    reached.add(index);
    await page.keyboard.press('Tab');
    // The live view is redrawn under the focus.
    if (count % 8 === 0) await polls(page);
  }
  assert.deepEqual([...reached], [...Array(await all.count()).keys()]);
});

test('? lists every key, and the keys work', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('hit 1');
  await page.keyboard.press('?');
  const keys = (await page.locator('#help dt:visible').allTextContents()).join(' ').replace('−', '-').split(/\s+/);
  const shortcutsOf = (controls) => controls.map((it) => it.getAttribute('aria-keyshortcuts'));
  const shortcuts = await page.locator('[aria-keyshortcuts]').evaluateAll(shortcutsOf);
  assert.deepEqual(
    shortcuts.filter((key) => !keys.includes(key)),
    [],
  );
  await page.keyboard.press('Escape');
  await page.locator('#help').waitFor({ state: 'hidden' });

  for (const key of ['3', 'r']) await page.keyboard.press(key);
  await shows(page, '#extent', '1 line');
  await page.keyboard.type('/sleep1');
  assert.equal(await page.locator('#filter').inputValue(), 'sleep1');
  for (const key of ['Backspace', 'Tab', 'Enter']) await page.keyboard.press(key);
  assert.match(await textOf(page, '#details h2'), /^sleeper/);
});
