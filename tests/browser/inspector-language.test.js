// Deferred events, attempts, errors, `reject`, `no_inspect`, and the rows that have never fired.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { goToLine, textOf, watchArena } from './arena.js';
import { saveRecording, shows } from './support.js';

test('a deferred event shows its deadline, and then that it has expired', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('jump', 'jump', 'tick 100');
  await shows(page, '#details .kept', 'Jump expires in 0.050 s');
  await shows(page, '#log .deferred', /Jump was deferred.*by Air \+ Jump => defer for 150ms.*expires in 0.150 s/);
  await game.play('tick 100');
  await shows(page, '#log .expired', 'Jump has expired');
  assert.equal(await page.locator('#details .kept').count(), 0);
  await goToLine(page, 'was deferred');
  await shows(page, '#details .kept', 'Jump expires in 0.150 s');
});

test('an attempt that fails and a reject name their rows', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('grab', 'jump', 'grab');
  await shows(page, '#log .declined', /The attempt of Ground \+ Grab try luck > 0 .* did not pass.*arena.rs:\d+/);
  await shows(page, '#log .rejected', /Grab was rejected in Ground.*luck > 0 did not pass/);
  await shows(page, '#log .rejected', /Grab was rejected in Air.*by Air \+ Grab => reject.*arena.rs:\d+/);
});

test('an error shows its row and its text, and a secret never reaches the page', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('pay');
  await shows(page, '#log .failed', /Error in the action of Ground \+ Pay.*ParseIntError { kind: InvalidDigit }/);
  await shows(page, '#log .fired', 'on Pay { coins: "two", pin: hidden by no_inspect }');
  await shows(page, '#details', 'pin = hidden by no_inspect');
  const saved = readFileSync(new URL(await saveRecording(page)), 'utf8');
  assert.deepEqual([saved.includes('"\\"two\\""'), saved.includes('"4711"')], [true, false]);
});

test('rows are counted, and the diagram marks those that have never fired', async (t) => {
  const { game, page } = await watchArena(t);
  await game.play('hops 1500', 'jump', 'grab');
  await shows(page, '#covered', '3 of 14 rows have fired');
  await page.locator('#covered').click();
  await shows(page, '#rows li', /^1501 Ground \+ Jump => Air/);
  await shows(page, '#rows li', /^1 Air \+ Grab => reject/);
  await shows(page, '#rows li', /^never Air \+ after\(10s\)/);

  assert.equal(await page.locator('#diagram .never').count(), 0);
  await page.keyboard.press('n');
  const marked = async () => (await page.locator('#diagram .never > text').allTextContents()).join('\n');
  // `Land` and the timer share an arrow.
  const before = await marked();
  assert.deepEqual(
    ['after(10s)', 'defer', 'Land', 'reject'].map((it) => before.includes(it)),
    [true, true, false, false],
  );
  await game.play('tick 10000');
  await shows(page, '#covered', '4 of 14');
  assert.ok(!(await marked()).includes('after(10s)'));
  assert.match(await textOf(page, '#rows p'), /Counts as of/);
});
