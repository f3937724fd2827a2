import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { build, lit, open, root, saveRecording, shows, start } from './support.js';

const MARKUP = '</script><img src=x onerror=alert(1)>';
const knight = build('tests/Cargo.toml', 'knight');

function placeOf(file, row) {
  const lines = readFileSync(join(root, file), 'utf8').split('\n');
  return `${basename(file)}:${lines.findIndex((line) => line.includes(row)) + 1}`;
}

async function watch(t, options) {
  const game = await start(t, knight, ['0']);
  const page = await open(t, game.url, options);
  await lit(page, 'Stand');
  return { game, page };
}

test('states light up, with the row, the timer and the stack', async (t) => {
  const { game, page } = await watch(t);
  await game.send('Dodge 10');
  await lit(page, 'Roll');
  await lit(page, 'Lowered');
  assert.equal(await page.locator('#diagram .active.leaf').count(), 2);

  await shows(page, '#log li.fired', placeOf('tests/src/bin/knight.rs', 'Stand + Dodge'));
  await game.send('tick 2500');
  await page.locator('#details progress[value="0.25"]').waitFor();
  await page.locator('#diagram .progress').waitFor();

  await game.send('Hit 0');
  await lit(page, 'Stunned');
  await shows(page, '#log li.fired', `part Stunnable, tests/src/${placeOf('tests/src/stunnable.rs', '* + Hit')}`);
  await shows(page, '#diagram .saved', 'Roll');
  await shows(page, '#details .saved', 'Roll');
  await page.keyboard.press('p');
  await shows(page, '#diagram .fired', 'Hit');
});

test('a rejection is explained', async (t) => {
  const { game, page } = await watch(t);
  await game.send('Dodge 3');
  await shows(page, '#log li.rejected .cause', 'stamina >= 10');
  await game.send('Recover 0');
  await shows(page, '#log li.rejected:has-text("Recover") .cause', 'Stunned');
});

test('scrubbing goes back while the game runs on', async (t) => {
  const { game, page } = await watch(t);
  await page.waitForTimeout(100);
  await game.send('Dodge 10');
  await game.send('Hit 0');
  await lit(page, 'Stunned');

  await page.locator('#log li.fired', { hasText: 'Dodge' }).getByRole('button').click();
  await lit(page, 'Roll');
  await page.keyboard.press('[');
  await lit(page, 'Stand');
  await page.locator('#scrub').press('End');
  await lit(page, 'Stunned');

  await game.send('Block 0');
  await page.waitForResponse(/poll/);
  await lit(page, 'Lowered');
  await page.getByRole('button', { name: 'Go live' }).click();
  await lit(page, 'Raised');
});

test('a saved recording opens with no server, and markup stays text', async (t) => {
  const { game, page } = await watch(t);
  await game.send('Dodge 10');
  await lit(page, 'Roll');
  const file = await saveRecording(page);
  await game.stop();

  const saved = await open(t, file);
  await lit(saved, 'Roll');
  for (const shown of [page, saved]) {
    await shows(shown, '#instances', MARKUP);
    await shows(shown, '#details', MARKUP);
    assert.equal(await shown.locator('img').count(), 0);
  }
  await saved.locator('#scrub').press('Home');
  await lit(saved, 'Stand');
});

test('it reconnects when the game restarts', async (t) => {
  const { game, page } = await watch(t);
  await game.stop();
  await shows(page, '#status', 'not running');
  const again = await start(t, knight, [new URL(game.url).port]);
  await again.send('Block 0');
  await lit(page, 'Raised');
});

test('it says when records were dropped', async (t) => {
  const { game, page } = await watch(t);
  await page.route(/poll/, (route) => route.abort());
  await shows(page, '#status', 'not running');
  for (let count = 0; count < 1100; count++) await game.send('Block 0');
  await page.unrouteAll();
  await shows(page, '#status', 'Live');
  await page.locator('#scrub').press('Home');
  await lit(page, 'Stand');
  await page.keyboard.press(']');
  await shows(page, '#log .gap', 'Before this, 76 records of transitions had to be dropped.');
  await page.locator('#scrub').press('ArrowLeft');
  await shows(page, '#notice', 'knight: not recorded at this moment');
  await shows(page, '#instances [aria-current="true"]', 'not recorded');
  assert.equal(await page.locator('#diagram .active').count(), 0);
});

test('the filter, panning and zooming work from the keyboard', async (t) => {
  const { page } = await watch(t);
  await page.keyboard.type('/onerror');
  await page.locator('#instances button', { hasText: /^knight/ }).waitFor({ state: 'detached' });
  assert.equal(await page.locator('#instances button').count(), 1);

  const box = () => page.locator('#diagram .leaf').first().boundingBox();
  await page.locator('#diagram').press('0');
  const fitted = await box();
  await page.keyboard.press('ArrowRight');
  assert.ok((await box()).x < fitted.x);
  await page.keyboard.press('+');
  assert.ok((await box()).width > fitted.width);
  await page.keyboard.press('0');
  assert.deepEqual(await box(), fitted);
});

test('a large diagram opens readable, and follows the active state until it is moved', async (t) => {
  const { game, page } = await watch(t, { viewport: { width: 640, height: 500 } });
  const state = (name) => page.locator('#diagram .leaf', { hasText: name }).boundingBox();
  const pane = await page.locator('#diagram').boundingBox();
  const isSeen = ({ x, y, width, height }) =>
    x >= pane.x && x + width <= pane.x + pane.width && y >= pane.y && y + height <= pane.y + pane.height;
  assert.ok((await page.locator('#diagram svg').evaluate((svg) => svg.getScreenCTM().a)) > 0.84);
  assert.deepEqual([await state('Stand'), await state('Stunned')].map(isSeen), [true, false]);
  await game.send('Hit 0');
  await lit(page, 'Stunned');
  assert.deepEqual([await state('Stand'), await state('Stunned')].map(isSeen), [false, true]);

  await page.locator('#diagram').press('ArrowRight');
  const moved = await state('Stand');
  await game.send('Recover 0');
  await lit(page, 'Stand');
  assert.equal((await state('Stand')).x, moved.x);
});

test('zooming out with the button lasts', async (t) => {
  const { game, page } = await watch(t, { viewport: { width: 640, height: 500 } });
  await page.locator('#zoom-out').click();
  await game.send('Dodge 10');
  await lit(page, 'Roll');
  assert.ok((await page.locator('#diagram svg').evaluate((svg) => svg.getScreenCTM().a)) < 0.7);
});

test('it follows the dark preference', async (t) => {
  const red = async (colorScheme) => {
    const { page } = await watch(t, { colorScheme });
    return page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  };
  assert.ok((await red('light')) > 200);
  assert.ok((await red('dark')) < 60);
});
