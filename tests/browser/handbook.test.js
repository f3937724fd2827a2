// The pages of `cargo fsm doc`, opened from file://.

import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, open, root, run, scratch, shows } from './support.js';

const ATTACK = '</script><img src=x onerror=alert(1)><script>alert(2)</script>';
const LIBRARY = `
#[path = "${root}/examples/src/hero.rs"] mod hero;
#[path = "${root}/examples/src/bin/orders.rs"] mod orders;
#[path = "${root}/tests/src/bin/walker/tables.rs"] mod tables;
fsm_core::fsm! {
    /// ${ATTACK} [link](javascript:alert(3)) ![picture](https://example.invalid/x.png) **bold** [\`Item\`]
    ///
    /// <div onclick="alert(4)">block</div>
    machine 门(text: &str);
    states /** <style>*{display:none}</style> */ 关, final 开;
    /// <iframe src="//example.invalid"></iframe>
    关 + 推 if text == "${ATTACK}" => match text { "<!--<script>&s=No" => 开 do drop("${ATTACK}"), _ => stay };
}
fsm_core::fsm! {
    machine Queue;
    states Busy, Free;
    Busy + A | B | C | D => defer;
    Busy + Done => Free;
    Free + A | B | C | D => Busy;
}`;

const project = join(scratch, 'game');
mkdirSync(project);
const manifest = `[package]\nname = "game"\nedition = "2024"\n[lib]\npath = "lib.rs"
[dependencies]\nfsm-core = { path = "${root}/fsm-core" }`;
writeFileSync(join(project, 'Cargo.toml'), manifest);
writeFileSync(join(project, 'lib.rs'), LIBRARY);
copyFileSync(join(root, 'Cargo.lock'), join(project, 'Cargo.lock'));
run(build('cargo-fsm/Cargo.toml', 'cargo-fsm'), ['fsm', 'doc', '--quiet', '--out', 'book'], { cwd: project });
const runs = JSON.parse(run(build('tests/Cargo.toml', 'walker'), [], { maxBuffer: Infinity }));

const url = (page) => `file://${project}/book/${page}.html`;
const HERO = url('game.hero.Hero');
const lit = (page) =>
  page.$$eval('#diagram .active.leaf', (shapes) => shapes.map((shape) => shape.querySelector('text').textContent));

async function click(page, ...texts) {
  for (const name of texts) await page.locator('#choices').getByRole('button', { name, exact: true }).click();
}

/** Runs in the page. Makes each call of a compiled machine, and gives the first one in which the page differs. */
function repeat(calls) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const buttons = () => all('#choices button');
  const asked = () => document.querySelector('.question legend code')?.textContent;

  function answer({ log, guards }) {
    const left = [...(log ?? [])];
    while (asked()) {
      // The page asks about an action only if its error matters, so it is the last one that has run.
      const shown = all('#log > li:last-child :is(.asked, .action) code').map((code) => code.textContent);
      const isOfAction = asked().includes('risk');
      const ran = all('#log > li:last-child .action code').filter((code) => code.textContent === asked()).length;
      const nth = isOfAction ? ran - 1 : shown.filter((code) => code === asked()).length;
      const fromLog = left.filter(([code]) => code === asked())[nth]?.[1];
      const text = guards ? { true: 'Yes', false: 'No' }[guards[asked()]] : fromLog;
      const button = buttons().find((it) => it.textContent === text);
      if (!button) return `asks ${asked()}`;
      button.click();
    }
  }

  function difference(call) {
    const unexpected = answer(call);
    const isQuestionOfAction = (item) => item.className === 'asked' && item.textContent.includes('risk');
    const items = all('#log > li:last-child :is(.asked, .action)').filter((item) => !isQuestionOfAction(item));
    const codes = items.map((item) => item.querySelector('code').textContent).join();
    const leaves = all('#diagram .active.leaf').map((shape) => shape.querySelector('text').textContent);
    if (unexpected) return unexpected;
    if (call.log && codes !== call.log.map(([code]) => code).join()) return `runs ${codes}`;
    if ([...new Set(leaves)].sort().join() !== [...call.leaves].sort().join()) return `lights ${leaves}`;
  }

  document.getElementById('reset').click();
  for (const call of calls) {
    const fits = (text) => (call.button === 'timer' ? /\+|^deadline/.test(text) : text === call.button);
    const [depth, faults] = [all('#log > li').length, []];
    if (!call.button) faults.push(difference(call));
    for (const text of buttons().map((it) => it.textContent).filter((text) => call.button && fits(text))) {
      buttons().find((it) => it.textContent === text).click();
      faults.push(difference(call));
      if (!faults.at(-1)) break;
      while (all('#log > li').length > depth) document.getElementById('undo').click();
    }
    if (faults.length === 0 || faults.at(-1)) return { call, faults, link: document.getElementById('link').href };
  }
  return null;
}

for (const [name, file] of [['Boss', 'tables'], ['Link', 'tables'], ['Hero', 'hero']]) {
  test(`walks on the page of ${name} agree with the compiled machine`, async (t) => {
    const page = await open(t, url(`game.${file}.${name}`));
    assert.ok(runs[name].flat().filter(({ button }) => button === 'timer').length > 10);
    for (const calls of runs[name]) assert.deepEqual(await page.evaluate(repeat, calls), null);
    const [start, ...calls] = runs[name][0];
    assert.notEqual(await page.evaluate(repeat, [start, ...calls.filter((_, index) => index % 3 > 0)]), null);
  });
}

test('the order shows a rejection, an error, and its hook', async (t) => {
  const page = await open(t, url('game.orders.Order'));
  await click(page, 'Ship', 'Pay', 'It gives an error');
  assert.deepEqual(await lit(page), ['Unpaid']);
  await click(page, 'Pay', 'Yes');
  const lines = await page.locator('#log > li:last-child li').allTextContents();
  assert.deepEqual(lines.map((line) => line.slice(0, 23)), [
    'charge(db, id, *cents, ',
    'fire Unpaid + Pay(card)',
    'exit Unpaid',
    'set Paid.card = card',
    'enter Paid',
    '* + transition(t): run ',
  ]);
  await shows(page, '#log .refusal', 'the order has not been paid');
  await shows(page, '#rows .fired', 'Paid(card)');
  await click(page, 'Ship');
  await shows(page, '#choices', 'Nothing more can happen');
});

test('a link replays its run, and undo takes it back click by click', async (t) => {
  const page = await open(t, HERO);
  await click(page, 'Attack', 'Fire', 'Hit', 'No');
  const link = await page.$eval('#link', (it) => it.href);
  assert.equal(await page.evaluate(() => location.href), link);
  const other = await open(t, link);
  assert.deepEqual(await lit(other), ['Knockback', 'Cooling']);
  assert.equal(await other.locator('#log').textContent(), await page.locator('#log').textContent());
  await shows(other, '#diagram .saved', 'SkillA');
  await other.locator('#undo').click();
  await shows(other, '.question', 'damage >= *hp');
  await click(other, 'Yes');
  assert.deepEqual(await lit(other), ['Dead']);

  await other.evaluate(() => (location.hash = '#s=Cast&s=Gone&s=Fire'));
  await shows(other, '#notice', '“Gone”, which cannot happen here');
  assert.deepEqual(await lit(other), ['Spell', 'Ready']);
});

test('search and play need only the keyboard', async (t) => {
  const page = await open(t, url('index'));
  const found = () => page.locator('.cards > li:not([hidden]) > a').allTextContents();
  await page.locator('h1').click();
  await page.keyboard.type('/knockb');
  assert.deepEqual(await found(), ['Hero']);
  await shows(page, '.hits', 'Knockback');
  await page.locator('#search').fill('PAID time');
  assert.deepEqual(await found(), ['Order']);
  await page.locator('#search').fill('hero');
  await page.keyboard.press('Enter');
  await shows(page, '#now', 'Stand');

  const focused = () => page.evaluate(() => document.activeElement.textContent);
  for (let presses = 0; (await focused()) !== 'Attack'; presses++) {
    assert.ok(presses < 14);
    await page.keyboard.press('Tab');
  }
  for (const key of ['Enter', 'Enter', 'y']) await page.keyboard.press(key);
  assert.deepEqual([await lit(page), await focused()], [['SkillB', 'Ready'], 'Attack']);
  const boxOf = (selector) => page.locator(selector).first().boundingBox();
  const [shape, pane] = [await boxOf('#diagram .active.leaf'), await boxOf('#diagram')];
  assert.ok(pane.y <= shape.y && shape.y + shape.height <= pane.y + pane.height, 'the lit state is in view');
  await page.locator('#whole').focus();
  await page.keyboard.press('Space');
  assert.ok(await page.$eval('#diagram', (it) => it.scrollHeight <= it.clientHeight + 1), 'all of it is in view');
  await page.keyboard.press('u');
  await shows(page, '.question', 'self.ticks() >= 2');
  await page.keyboard.press('r');
  assert.deepEqual(await lit(page), ['Stand', 'Ready']);
});

test("users' text stays text, and nothing is loaded from elsewhere", async (t) => {
  for (const name of ['index', 'game.门']) {
    const page = await open(t, url(name));
    if (name !== 'index') await click(page, '推', 'Yes', '"<!--<script>&s=No"');
    await shows(page, 'main p', ATTACK);
    await shows(page, 'strong', 'bold');
    const foreign = 'img, iframe, [onclick], a[href^="javascript"], style:not(svg > style), main script:not(#graph)';
    assert.equal(await page.locator(foreign).count(), 0);
    const sources = await page.$$eval('script[src], link', (all) => all.map((it) => it.src ?? it.href));
    assert.ok(sources.every((source) => /^(file|data):/.test(source)));
  }
  const page = await open(t, url('game.门'));
  await click(page, '推', 'Yes', '"<!--<script>&s=No"');
  const again = await open(t, await page.$eval('#link', (it) => it.href));
  assert.deepEqual(await lit(again), ['开']);
  await shows(again, '#log .action', ATTACK);
});

test('a machine past the limit says so, and says where its graph ends', async (t) => {
  const page = await open(t, url('game.Queue'));
  await shows(page, '#limit', 'cannot be played in full: through the events that it can keep,');
  const calls = Number((await page.locator('#limit').textContent()).match(/up to (\d+)/)[1]);
  await click(page, ...Array(calls).fill('D'));
  await shows(page, '#now .kept', Array(calls).fill('D').join(', '));
  const end = await open(t, `${url('game.Queue')}#${Array(9).fill('s=D').join('&')}`);
  await shows(end, '#choices', 'no room for what follows');
});

test('text can be read in light and in dark, and on a phone', async (t) => {
  const grounds = [];
  for (const colorScheme of ['light', 'dark']) {
    const viewport = { width: 400, height: 800 };
    const page = await open(t, `${HERO}#s=Fire&s=Hit&s=No&s=Up`, { colorScheme, viewport });
    const { ground, least } = await page.evaluate(() => {
      const light = (colour) => {
        const [r, g, b] = colour.match(/[\d.]+/g).map((it) => ((it / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
      };
      const ground = light(getComputedStyle(document.body).backgroundColor);
      const inks = [...document.querySelectorAll('body :not(svg *)')].map((it) => light(getComputedStyle(it).color));
      return { ground, least: Math.min(...inks.map((ink) => Math.max(ink / ground, ground / ink))) };
    });
    assert.ok(least >= 4.5, `a contrast of ${least}`);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await click(page, 'Knockback + after(500ms)', 'No', 'No', 'No');
    await page.evaluate(() => scrollTo(0, 0));
    const shape = await page.locator('#diagram .active.leaf').first().boundingBox();
    assert.ok(shape.y > 0 && shape.y + shape.height < viewport.height, 'the lit state is in view');
    grounds.push(ground);
  }
  assert.ok(grounds[0] > 0.9 && grounds[1] < 0.1);
});

test('the picture in the README', { skip: !process.env.UPDATE_PICTURES }, async (t) => {
  const page = await open(t, url('game.orders.Order'), { viewport: { width: 1280, height: 790 } });
  await page.addStyleTag({ content: 'header nav, header p, #stage ~ * { display: none !important }' });
  await click(page, 'Ship', 'Pay', 'Yes');
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(root, 'docs/pictures/handbook.png') });
});
