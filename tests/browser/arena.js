// Drives `tests/src/bin/arena.rs` and the inspector's page of it.

import { build, open, shows, start } from './support.js';

const arena = build('tests/Cargo.toml', 'arena');

export async function startArena(test, ...args) {
  const game = await start(test, arena, args);
  const play = async (...commands) => {
    for (const command of commands) if ((await game.send(command)).done) throw new Error(`${command} has failed`);
  };
  return { ...game, play };
}

/** The fighter is selected. The commands `before` are played while no page is open. */
export async function watchArena(test, { before = [] } = {}) {
  const game = await startArena(test, '0');
  await game.play(...before);
  const page = await open(test, game.url);
  await pick(page, 'fighter');
  return { game, page };
}

export const listed = (page, text) => page.locator('#instances button', { hasText: text });

export async function pick(page, text) {
  await listed(page, text).first().click();
  await shows(page, '#instances [aria-current="true"]', text);
}

export const goToLine = (page, text) => page.locator('#log button', { hasText: text }).first().click();

export const textOf = (page, selector) => page.locator(selector).first().textContent();

/** Waits until the page has heard of all that has happened so far. */
export async function polls(page) {
  for (let count = 0; count < 2; count++) await page.waitForRequest(/poll/);
}
