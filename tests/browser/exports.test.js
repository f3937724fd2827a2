import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, open, run, scratch } from './support.js';

run(build('tests/Cargo.toml', 'exports'), [scratch]);
const names = readdirSync(scratch).flatMap((file) => file.match(/.*(?=\.dot$)/) ?? []);
assert.ok(names.includes('awkward_text') && names.includes('most_at_once'));
const read = (name, extension) => readFileSync(join(scratch, `${name}.${extension}`), 'utf8');
const squeezed = (text) => text.replace(/\s/g, '');

/** Every state's name and every guard must show as it was written. */
async function assertShown(page, svg, name) {
  const shown = await page.evaluate((markup) => {
    document.body.innerHTML = markup;
    document.querySelectorAll('style').forEach((style) => style.remove());
    return document.querySelector('svg').textContent;
  }, svg);
  for (const text of read(name, 'texts').split('\0')) {
    assert.ok(squeezed(shown).includes(squeezed(text)), `${name}: ${text} is not in ${shown}`);
  }
}

test('Graphviz draws each export', async (t) => {
  const page = await open(t, 'about:blank');
  for (const name of names) {
    const [graph, notices] = ['-Tsvg', '-Tcanon'].map((format) =>
      run('sh', ['-c', `dot ${format} 2>&1`], { input: read(name, 'dot') }),
    );
    assert.doesNotMatch(notices, /^(Warning|Error)/m, name);
    await assertShown(page, graph, name);
  }
});

test('Mermaid draws each export', async (t) => {
  const page = await open(t, 'about:blank');
  await page.addScriptTag({ path: join(import.meta.dirname, 'node_modules/mermaid/dist/mermaid.min.js') });
  for (const name of names) {
    const { svg } = await page.evaluate(([id, text]) => window.mermaid.render(id, text), [name, read(name, 'mmd')]);
    await assertShown(page, svg, name);
  }
});

test('each diagram is well-formed, and its texts fit their boxes in a real font', async (t) => {
  for (const name of names) {
    const page = await open(t, `file://${join(scratch, name)}.svg`);
    const spilled = await page.evaluate(() =>
      [...document.querySelectorAll('[data-state]')].flatMap((state) => {
        const box = state.querySelector('rect').getBBox();
        return [...state.querySelectorAll('text')].filter((text) => text.getBBox().width > box.width);
      }).map((text) => text.textContent),
    );
    assert.deepEqual(spilled, [], name);
    assert.equal(await page.locator('parsererror').count(), 0, name);
    assert.ok((await page.locator('[data-state]').count()) > 1, name);
  }
});
