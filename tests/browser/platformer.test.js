import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, lit, open, root, run, scratch, shows, start } from './support.js';

const platformer = build('examples/platformer/Cargo.toml', 'platformer');

async function play(t, options) {
  const display = await start(t, 'Xvfb', ['-displayfd', '1', '-screen', '0', '800x500x24']);
  const env = { ...process.env, DISPLAY: `:${display.greeting}` };
  const game = await start(t, platformer, ['0'], { env, cwd: scratch });
  const page = await open(t, game.url, options);
  const xdotool = (...args) => run('xdotool', args, { env });
  const listed = (name, state) => shows(page, `#instances button:has-text("${name}")`, state);

  await listed('menu', 'Main');
  xdotool('mousemove', '400', '250', 'key', 'Return');
  await listed('menu', 'Levels');
  xdotool('key', '1');
  await listed('menu', 'Playing');
  await page.locator('#instances button:not(:has-text("ended"))', { hasText: 'hero' }).click();
  await lit(page, 'Stand');
  return { game, env, page, xdotool, listed };
}

test('the game is played with keys, and the inspector follows it', async (t) => {
  const options = { viewport: { width: 1400, height: 900 }, colorScheme: 'dark' };
  const { game, env, page, xdotool, listed } = await play(t, options);
  const logged = (text) => shows(page, '#log', text);

  xdotool('keydown', 's');
  await shows(page, '#details', /charge = [1-9]/);
  xdotool('keyup', 's');
  await logged('Crouch + Up if *charge >= 1.0 => Air');
  await lit(page, 'Stand');

  // On a busy machine, both presses can fall into one frame.
  const combo = page.locator('#log', { hasText: '=> SkillB' });
  for (let tries = 0; (await combo.count()) === 0; tries++) {
    assert.ok(tries < 20, 'two presses never made the combo');
    xdotool('key', '--delay', '150', 'j', 'j');
    await page.waitForTimeout(700);
  }
  await lit(page, 'Stand');
  xdotool('key', 'k');
  await logged('Fire => Cooling');

  xdotool('key', 'F5', 'keydown', 'd');
  await shows(page, '#instances button:has-text("guard 1"):not(:has-text("ended"))', /Chase|Attack/);
  xdotool('keyup', 'd');
  await logged('Knockback');
  await shows(page, '#details', /hp = [1-9]0(?!0)/);

  if (process.env.UPDATE_PICTURES) {
    const [left, right] = ['game.bmp', 'page.png'].map((name) => join(scratch, name));
    xdotool('key', '--delay', '100', 'l', 'l');
    run('import', ['-window', 'root', left], { env });
    await logged('Cast was rejected');
    await page.keyboard.press('p');
    await page.screenshot({ path: right });
    const picture = join(root, 'docs/pictures/inspector.png');
    run('convert', ['-background', '#16181d', '-gravity', 'center', left, right, '+append', '-strip', picture]);
    await page.keyboard.press('p');
  }

  xdotool('key', 'F9');
  await shows(page, '#notice', 'hero ended');
  await page.locator('#notice button').click();
  await shows(page, '#details', 'hp = 100');
  xdotool('key', 'Escape');
  await listed('menu', 'Paused');
  xdotool('key', 'q');
  await listed('menu', 'MainMenu');
  xdotool('key', 'q');
  assert.deepEqual(await game.exited, [0, null]);
});

test('the hero can be read on a laptop, with panes that fold and a view that follows', async (t) => {
  const { page, xdotool } = await play(t, { viewport: { width: 1366, height: 650 } });
  const pane = () => page.locator('#diagram').boundingBox();
  const textSize = () => page.locator('#diagram svg').evaluate((svg) => 12 * svg.getScreenCTM().a);
  const isSeen = async (name) => {
    const state = await page.locator('.leaf', { hasText: name }).boundingBox();
    const { x, y, width, height } = await pane();
    return state.x >= x && state.x + state.width <= x + width && state.y >= y && state.y + state.height <= y + height;
  };
  await page.locator('#zoom-all').click();
  assert.deepEqual([await isSeen('Stand'), await isSeen('Dead')], [true, true]);
  await page.locator('#zoom-fit').click();
  assert.ok((await textSize()) >= 10);
  assert.deepEqual([await isSeen('Stand'), await isSeen('Knockback'), await isSeen('Ready')], [true, true, false]);

  xdotool('key', 'k');
  await shows(page, '#log', 'Cooling + after');
  assert.deepEqual([await isSeen('Stand'), await isSeen('Ready')], [false, true]);
  await page.keyboard.press('f');
  xdotool('key', 'l');
  await shows(page, '#log', 'Spell + after');
  assert.ok(!(await isSeen('Stand')));
  await page.keyboard.press('f');
  assert.ok(await isSeen('Stand'));

  for (const name of ['Instances', 'Details', 'Log', 'Timeline']) {
    await page.getByRole('button', { name, exact: true }).click();
  }
  const { width, height } = await pane();
  assert.ok(width === 1366 && height > 570, `the diagram has only ${width} by ${height}`);
});
