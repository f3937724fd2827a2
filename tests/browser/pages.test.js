import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { open, root, run } from './support.js';

const docs = join(root, 'target/pages');
const env = { ...process.env, RUSTDOCFLAGS: '-D warnings' };
const cargo = (...args) => run('cargo', [...args, '--locked', '--target-dir', docs], { cwd: root, env });
const outside = ['--manifest-path', 'tests/outside/Cargo.toml'];
run('rm', ['-rf', join(docs, 'doc')]);
cargo('doc', '--no-deps', '-p', 'fsm-core', '--all-features');
cargo('doc', '--no-deps', '--lib', '-p', 'fsm-examples', '--features', 'game');
cargo('doc', '--no-deps', ...outside, '-p', 'shelf', '-p', 'exported');

const visit = (t, path) => open(t, `file://${docs}/doc/${path}`, { viewport: { width: 1366, height: 768 } });
const hero = 'fsm_examples/hero/struct.Hero.html';
const drawn = (page, state) => page.locator(`xpath=//*[@*[name()="xlink:href"]="#state.${state}"]`);

/** The items of one list in a state's section. */
function listed(page, state, title) {
  const heading = `//*[@id="state.${state}"]/following::p[starts-with(., "${title}")][1]`;
  return page.locator(`xpath=${heading}/following-sibling::ul[1]/li`).allInnerTexts();
}

test('no link is dead, however a machine is exported', () => {
  const pages = ['exported', 'shelf', 'fsm_examples'].map((name) => join(docs, 'doc', name));
  // rustdoc asks for scripts that it may not have written. Its own scripts find ranges of lines, and follow redirects.
  // The last is a dead link in the docs of a trait that `tracing` implements for every type.
  const excluded = String.raw`\.js$|\.rs\.html#\d+-|fsm_core/[a-z]\w+/trait\.\w+\.html#|/dispatcher#`;
  const options = ['--offline', '--include-fragments', '--no-progress', '--exclude', excluded];
  run('lychee', [...options, ...pages], { stdio: 'inherit' });
});

// lychee does not look into pictures.
test('each state in a picture links to a section of its page', async (t) => {
  const pages = run('grep', ['-rl', 'class="fsm"', '.'], { cwd: join(docs, 'doc') }).trim().split('\n');
  assert.ok(pages.length > 5);
  for (const path of pages) {
    const page = await visit(t, path);
    const areFound = await page.locator('svg.fsm a').evaluateAll((links) =>
      links.map((link) => document.getElementById(link.href.baseVal.slice(1)) !== null),
    );
    assert.ok(areFound.length > 0 && areFound.every(Boolean), path);
  }
});

test("the hero's picture is whole in the column, with text of 11 px or more, in each theme", async (t) => {
  const page = await visit(t, hero);
  for (const theme of ['light', 'dark', 'ayu']) {
    const seen = await page.evaluate((name) => {
      document.documentElement.dataset.theme = name;
      const svg = document.querySelector('svg.fsm');
      const sizes = [...svg.querySelectorAll('tspan')].map((it) => parseFloat(getComputedStyle(it).fontSize));
      const [paper, text] = ['rect', '.arrow tspan'].map((it) => getComputedStyle(svg.querySelector(it)).fill);
      const { backgroundColor, color } = getComputedStyle(document.body);
      return {
        isWhole: svg.parentElement.scrollWidth <= svg.parentElement.clientWidth,
        isLegible: Math.min(...sizes) * svg.getScreenCTM().a >= 11,
        followsTheme: paper === backgroundColor && text === color,
      };
    }, theme);
    assert.deepEqual(seen, { isWhole: true, isLegible: true, followsTheme: true }, theme);
  }
});

test('a state lights its arrows under the pointer and with the focus, without scripts', async (t) => {
  const page = await open(t, `file://${docs}/doc/${hero}`, { javaScriptEnabled: false });
  const lit = () =>
    page.locator('.arrow').evaluateAll((arrows) =>
      arrows
        .filter((arrow) => getComputedStyle(arrow).opacity === '1')
        .map((arrow) => arrow.querySelector('tspan')?.textContent ?? ''),
    );
  assert.ok((await lit()).length > 20);
  await drawn(page, 'Spell').hover();
  assert.deepEqual((await lit()).sort(), ['', '', 'Cast', 'after(1s)']);
  await page.mouse.move(0, 0);
  await drawn(page, 'Cooling').focus();
  assert.deepEqual((await lit()).sort(), ['Fire', 'after(300ms)']);
});

test('one click on a state shows its typed methods, and another its wrapper', async (t) => {
  const page = await visit(t, hero);
  await drawn(page, 'SkillA').click();
  const { y } = await page.locator('[id="state.SkillA"]').boundingBox();
  assert.ok(y > -1 && y < 100, `the section is at ${y}`);
  assert.ok((await listed(page, 'SkillA', 'Typed methods')).includes('attack() leads to SkillB, or is rejected'));
  await page.getByRole('link', { name: 'hero::SkillA' }).click();
  await page.locator('[id="method.attack"]').waitFor();
});

test('a state lists just the rows that can enter and leave it', async (t) => {
  const page = await visit(t, 'exported/struct.Machine.html');
  assert.deepEqual(await listed(page, 'B', 'Ways in'), ['A + Go => P', 'D + Back => history P']);
  assert.deepEqual(await listed(page, 'B', 'Ways out'), ['B + Stop => A', 'B + Next => C', 'Inner + after(1s) => D']);
});

test('a comment keeps its blocks wherever its item is described', async (t) => {
  const row = [['li', 'item b | c'], ['pre', 'let listing']];
  const state = [['pre', 'assert_eq!'], ['a[href$="struct.Key.html"]', 'key'], ['a[href$="#variant.Open"]', 'open']];
  const [tag, event] = [[['blockquote', 'quoted']], [['ol > li', 'second']]];
  for (const [path, expected] of [
    ['struct.Safe.html', [...row, ...state, ...tag, ['td li', 'item a']]],
    ['safe/struct.Locked.html', [...row, ...state, ...event]],
    ['enum.SafeState.html', [...row, ...state]],
    ['enum.SafeEvent.html', [...row, ...event]],
  ]) {
    const page = await visit(t, `exported/commented/${path}`);
    for (const [selector, hasText] of expected) {
      assert.ok((await page.locator(`.docblock ${selector}`, { hasText }).count()) > 0, `${path} lacks ${hasText}`);
    }
  }
});

test('a copy of a comment is no doctest', () => {
  assert.match(cargo('test', '--doc', ...outside, '-p', 'exported'), /test result: ok\. 1 passed/);
});
