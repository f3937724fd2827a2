// The page shows what was recorded, says how old it is, and says "not recorded" for the rest.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { goToLine, listed, pick, polls, textOf, watchArena } from './arena.js';
import { lit, open, saveRecording, shows } from './support.js';

test('a paused moment stays exactly as it was', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('jump', 'tick 2500', 'hit 7');
  await shows(page, '#log', 'Hit(7)');
  await page.keyboard.press('p');
  const shown = () => page.evaluate(() => ['panes', 'time'].map((id) => document.getElementById(id).innerHTML));
  const before = await shown();

  // More than the game or the page keeps, of every sort.
  await game.play('land', 'spawn 100', 'name', 'massacre');
  for (let round = 0; round < 7; round++) {
    await game.play('hops 500', 'hits 1000', 'tick 1');
    await polls(page);
  }
  assert.deepEqual(await shown(), before);
  await page.keyboard.press('[');
  await shows(page, '#details', 'Air');
  await page.keyboard.press('p');
  await lit(page, 'Ground');
});

test('values say when they are from, or that they are not recorded', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('jump');
  await page.waitForTimeout(1500);
  await game.play('tick 2500', 'spawn 10', 'see 9');
  await shows(page, '#details', 'in 7.50 s');
  await goToLine(page, 'Ground + Jump');
  const jumped = (await textOf(page, '#moment')).trim();
  assert.equal(await textOf(page, '#details .age'), `Values as of ${jumped}`);
  for (let step = 0; step < 101; step++) await page.locator('#scrub').press('ArrowRight');
  assert.match(await textOf(page, '#details .age'), new RegExp(`^Values as of ${jumped}, 1.0\\d\\d s earlier$`));
  await shows(page, '#notice', `as of ${jumped}`);
  await shows(page, '#details', 'in 10.00 s');

  await page.keyboard.press('p');
  await page.locator('#instances button', { hasText: / Aware$/ }).click();
  await shows(page, '#details .age', 'not recorded');
  await shows(page, '#log .rejected', 'are not recorded');
});

test('a log that lacks its rejections says so, until the game has sent them', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('spawn 10');
  await listed(page, 'Enemy #12').waitFor();
  await page.keyboard.press('p');
  const saved = await open(t, await saveRecording(page));
  await pick(saved, 'Enemy #12');
  await shows(saved, '#log', 'Only its transitions are recorded.');
  await pick(page, 'Enemy #12');
  await shows(page, '#log', 'Hear was rejected');
  assert.equal(await page.locator('#log .gap').count(), 0);
});

test('an instance that ends is not swapped for a namesake', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('spawn 3', 'name', 'see 1');
  await listed(page, /slime #4 Aware/).click();
  await game.play('kill 1');
  await shows(page, '#notice', /slime ended at \d/);
  await polls(page);
  assert.equal(await textOf(page, '#instances [aria-current="true"]'), 'slime #4 ended');
  assert.equal(await page.locator('#diagram .active').count(), 0);
  assert.deepEqual(await page.locator('#notice button').allTextContents(), ['slime #3 Unaware', 'slime #5 Unaware']);
  await page.locator('#notice button').last().click();
  await shows(page, '#instances [aria-current="true"]', 'slime #5');
});

test('an instance that ends among too many others is not left alive', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('spawn 200');
  await pick(page, 'Enemy #3');
  await page.route(/poll/, (route) => route.abort());
  await shows(page, '#status', 'not running');
  await game.play('spawn 100', 'massacre');
  await page.unrouteAll();
  await shows(page, '#notice', /Enemy #3 ended by \d/);
  await shows(page, '#instances h2', 'Enemy (1)');
  await page.keyboard.press('[');
  await page.keyboard.press('[');
  await shows(page, '#instances', 'Some instances that have ended since are not recorded');
});

test('a machine that was named before the start shows no state until it is used', async (t) => {
  const { game, page } = await watchArena(t);
  await pick(page, 'sleeper');
  await shows(page, '#notice', 'not seen since');
  assert.equal(await listed(page, 'sleeper').textContent(), 'sleeper #1 not seen since the inspector started');
  assert.equal(await page.locator('#diagram .active').count(), 0);
  await game.play('wake');
  await listed(page, 'sleeper #1 Aware').waitFor();
});

test('data that is changed from outside shows from the next call', async (t) => {
  const { game, page } = await watchArena(t);
  await shows(page, '#details', 'gold = 5');
  // The rejections merge into one record, and the ticks come too quickly to be sampled each.
  for (const [gold, call] of [
    [6, 'land'],
    [7, 'land'],
    [8, 'tick 1'],
  ]) {
    await game.play(...Array(8).fill(call), `gold ${gold}`, call);
    await shows(page, '#details', `gold = ${gold}`);
  }
});

test('the whole page shows one moment, live and saved', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('spawn 10', 'jump', 'see 9', 'kill 0', 'spawn 5', 'land');
  await shows(page, '#states', 'Aware 1');
  await shows(page, '#covered', '2 of 14 rows');
  for (const shown of [page, await open(t, await saveRecording(page))]) {
    await goToLine(shown, 'Ground + Jump');
    await listed(shown, 'fighter #2 Air').waitFor();
    assert.deepEqual(await shown.locator('#states button').allTextContents(), ['Unaware 10']);
    assert.equal(await listed(shown, /Enemy #\d+ Unaware/).count(), 10);
    assert.equal(await listed(shown, /ended| Aware/).count(), 0);
    await shows(shown, '#covered', '1 of 14 rows');
    await shows(shown, '#log .later', 'Air + Land');
  }
});

test('each rejected event has its own payload', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('hit 1', 'hit 99', 'wave');
  await shows(page, '#log', 'Wave(not Debug)');
  const [, second, first] = await page.locator('#log .rejected .summary').allTextContents();
  assert.match(first, /^Hit\(1\) was rejected in Ground: /);
  assert.match(second, /^Hit\(99\) was rejected in Ground: /);
});

test('the stack is newest first, and says so', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('open');
  await shows(page, '#details h2', 'Saved on the stack, newest first');
  await lit(page, 'InMap');
  const titles = await page.locator('#details .saved h3').allTextContents();
  assert.deepEqual(
    titles.map((it) => it.split(') ')[0]),
    ['1. InBag (newest', '2. Ground (older'],
  );
});

test('a slow Debug shows its last text with the time of that', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('study 29');
  // An age under a millisecond is not shown.
  await page.waitForTimeout(5);
  await game.play('study 1');
  await shows(page, '#extent', '31 lines');
  assert.match(await textOf(page, '#details .active'), /map = map 1 as of \d.*earlier: its Debug is slow/);
});
