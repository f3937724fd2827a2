import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { chromium, firefox } from 'playwright-core';

export const root = resolve(import.meta.dirname, '../..');
export const scratch = mkdtempSync(join(tmpdir(), 'fsm-browser-'));

export const run = (program, args, options) => execFileSync(program, args, { encoding: 'utf8', ...options });

const downloadsPath = join(scratch, 'downloads');
mkdirSync(downloadsPath);

const isFirefox = process.env.TEST_BROWSER === 'firefox';
const pathOf = (program) => run('which', [program]).trim();
const stockFirefox = () => ({ channel: 'moz-firefox', executablePath: pathOf('firefox-esr') });
const browsers = new Map();

/** Playwright cannot set the colours of a stock Firefox, so those go by a preference. */
function browserFor(colorScheme) {
  const firefoxUserPrefs = { 'layout.css.prefers-color-scheme.content-override': colorScheme === 'dark' ? 0 : 1 };
  const launch = () =>
    isFirefox
      ? firefox.launch({ ...stockFirefox(), downloadsPath, firefoxUserPrefs })
      : chromium.launch({ executablePath: pathOf('chromium'), downloadsPath });
  const key = isFirefox && colorScheme === 'dark';
  if (!browsers.has(key)) browsers.set(key, launch());
  return browsers.get(key);
}

after(async () => {
  for (const browser of browsers.values()) await (await browser).close();
  rmSync(scratch, { recursive: true });
});

/** Builds a binary, and gives its path. */
export function build(manifest, name) {
  const args = ['build', '--locked', '--manifest-path', manifest, '--bin', name, '--message-format=json'];
  const messages = run('cargo', args, { cwd: root, maxBuffer: Infinity }).trim().split('\n').map(JSON.parse);
  return messages.findLast((message) => message.executable).executable;
}

/** A page on which a script error or a dialog fails the test. */
export async function open(test, url, options = {}) {
  const browser = await browserFor(options.colorScheme);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error));
  page.on('dialog', (dialog) => faults.push(new Error(`a dialog opened: ${dialog.message()}`)));
  test.after(async () => {
    await page.close();
    if (faults.length > 0) throw faults[0];
  });
  await page.goto(url);
  return page;
}

/** Starts a program that ends with the test, and reads its first line. */
export async function start(test, program, args, options) {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'], ...options });
  const exited = once(child, 'exit');
  const stop = () => (child.kill(), exited);
  test.after(stop);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const { value: greeting } = await lines.next();
  const send = (line) => (child.stdin.write(`${line}\n`), lines.next());
  return { greeting, url: greeting.split(' ').at(-1), send, stop, exited };
}

/** Saves the inspector's recording, and gives the URL of the file. */
export async function saveRecording(page) {
  await page.locator('#save').click();
  // Firefox reports no download, so this watches the folder.
  for (let tries = 0; tries < 300; tries++) {
    await page.waitForTimeout(100);
    const files = readdirSync(downloadsPath).filter((name) => !/\.(part|crdownload)$/.test(name));
    const texts = files.map((name) => readFileSync(join(downloadsPath, name), 'utf8'));
    const whole = texts.findIndex((text) => text.endsWith('</html>'));
    if (whole < 0) continue;
    const file = join(mkdtempSync(join(scratch, 'saved-')), 'recording.html');
    renameSync(join(downloadsPath, files[whole]), file);
    return `file://${file}`;
  }
  throw new Error('nothing was downloaded');
}

/** Waits until the inspector's diagram has this leaf lit. */
export const lit = (page, name) => page.locator('#diagram .active.leaf', { hasText: name }).waitFor();

/** Waits until some element that fits `selector` shows `text`. */
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
