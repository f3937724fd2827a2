import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, open, run, scratch } from './support.js';

run(build('tests/Cargo.toml', 'exports'), [scratch]);
const names = readdirSync(scratch).flatMap((file) => file.match(/.*(?=\.dot$)/) ?? []);
assert.ok(names.includes('awkward_text') && names.some((name) => name.startsWith('example_Dragon')));
const read = (name, extension) => readFileSync(join(scratch, `${name}.${extension}`), 'utf8');
const squeezed = (text) => text.replace(/\s/g, '');

/** Every state's name and every clause of every row must show as it was written. */
function assertShown(shown, name) {
  const missing = read(name, 'texts').split('\0').filter((text) => !squeezed(shown).includes(squeezed(text)));
  assert.deepEqual(missing, [], name);
}

/** Puts an SVG on the page, and gives the text that takes up room there. */
const textOf = (page, svg) =>
  page.evaluate((markup) => {
    document.body.innerHTML = markup;
    const texts = [...document.querySelectorAll('svg text, svg foreignObject')];
    return texts.filter((text) => text.getBoundingClientRect().width > 0).map((text) => text.textContent).join('');
  }, svg);

test('Graphviz draws each export', async (t) => {
  const page = await open(t, 'about:blank');
  for (const name of names) {
    const svg = run('sh', ['-c', 'dot -Tsvg 2>&1'], { input: read(name, 'dot') });
    assert.doesNotMatch(svg, /^(Warning|Error)/m, name);
    assertShown(await textOf(page, svg), name);
  }
});

test("in Graphviz, a parent's rows start at its border", () => {
  for (const [name, parent, trigger] of [
    ['hero', 1, 'Hit'],
    ['hero', 2, 'tick if !body'],
    ['marks', 0, 'Reset'],
    ['marks', 0, 'Alarm'],
    ['marks', 1, 'Jam'],
  ]) {
    const { objects, edges } = JSON.parse(run('dot', ['-Tjson0'], { input: read(name, 'dot') }));
    const [left, bottom, right, top] = objects.find((it) => it.name === `cluster_s${parent}`).bb.split(',');
    const rows = edges.filter((edge) => edge.label?.startsWith(trigger));
    assert.ok(rows.length > 0, trigger);
    for (const { pos, label } of rows) {
      const [x, y] = pos.split(' ')[1].split(',');
      const outside = Math.max(left - x, x - right, bottom - y, y - top);
      assert.ok(Math.abs(outside) < 3, `${label} starts ${outside} px outside the border`);
    }
  }
});

for (const version of ['mermaid-11', 'mermaid']) {
  test(`${version} draws each export, and its marks unlike states`, async (t) => {
    const page = await open(t, 'about:blank');
    await page.addScriptTag({ path: join(import.meta.dirname, 'node_modules', version, 'dist/mermaid.min.js') });
    const draw = async (name) => {
      const { svg } = await page.evaluate(([id, text]) => window.mermaid.render(id, text), [name, read(name, 'mmd')]);
      return textOf(page, svg);
    };
    for (const name of names) await t.test(name, async () => assertShown(await draw(name), name));
    await draw('marks');
    const isDashed = (text) =>
      page.locator('.node', { hasText: text }).locator('rect, path').evaluateAll((shapes) =>
        shapes.some((shape) => getComputedStyle(shape).strokeDasharray === '2px, 2px'),
      );
    for (const mark of ['pop', '* any state', /any\s*state\s*in/, 'tag Fast', 'H*']) {
      assert.ok(await isDashed(mark), `${mark}`);
    }
    assert.equal(await isDashed('Halted'), false);
  });
}

test('librsvg draws each picture, as dark text on its own light paper', () => {
  for (const name of names) {
    const input = Buffer.from(read(name, 'svg'));
    const pdf = run('rsvg-convert', ['--format=pdf'], { input, encoding: 'buffer', maxBuffer: Infinity });
    assertShown(run('pdftotext', ['-raw', '-', '-'], { input: pdf }), name);
    for (const page of ['black', 'white']) {
      const convert = `rsvg-convert --background-color=${page} | pngtopnm | ppmtopgm`;
      const greys = run('sh', ['-c', convert], { input, encoding: 'buffer', maxBuffer: Infinity });
      const dark = greys.reduce((count, grey) => count + (grey < 100), 0) / greys.length;
      assert.ok(dark > 0.002 && dark < 0.06, `${name} on ${page}: ${dark} of it is dark`);
    }
  }
});

test('each picture is well-formed, and its texts fit their boxes in a real font', async (t) => {
  const page = await open(t, 'about:blank');
  for (const name of names) {
    await page.goto(`file://${join(scratch, name)}.svg`);
    const spilled = await page.evaluate(() =>
      [...document.querySelectorAll('text')].filter((text) => {
        const box = text.closest('.state, .arrow')?.querySelector('rect') ?? document.querySelector('rect');
        const [outer, inner] = [box, text].map((it) => it.getBoundingClientRect());
        const room = [inner.x - outer.x, inner.y - outer.y, outer.right - inner.right, outer.bottom - inner.bottom];
        return Math.min(...room) < 0;
      }).map((text) => text.textContent),
    );
    assert.deepEqual(spilled, [], name);
    assert.equal(await page.locator('parsererror').count(), 0, name);
    assert.ok((await page.locator('[data-state]').count()) > 1, name);
  }
});
