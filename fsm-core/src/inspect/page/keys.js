// The keyboard, and the panes that fold. A control has the key in its `aria-keyshortcuts`.

document.addEventListener('keydown', (event) => {
  const { key, target } = event;
  // AltGr, which some keyboards need for `[`, counts as Ctrl and Alt on Windows.
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
  if (isChord || byId('help').hasAttribute('open')) return;
  if (target instanceof HTMLInputElement && target.type === 'search') {
    if (key === 'Escape' && !target.value) byId('diagram').focus();
    return;
  }
  const controls = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('[aria-keyshortcuts]'));
  const wanted = { '=': '+' }[key] ?? key.toUpperCase();
  const control = [...controls].find((it) => it.getAttribute('aria-keyshortcuts') === wanted && !it.hidden);
  if (!control) return;
  event.preventDefault();
  if (!(control instanceof HTMLInputElement)) return control.click();
  const pane = control.closest('[hidden]');
  if (pane) fold(pane.id, false);
  return control.type === 'search' ? control.focus() : control.click();
});

for (const list of [byId('instances'), byId('log')]) {
  list.addEventListener('keydown', (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...list.querySelectorAll('button')];
    buttons[buttons.findIndex((it) => it === event.target) + step]?.focus();
  });
}

/**
 * @param {string} id
 * @param {boolean} isFolded
 */
function fold(id, isFolded) {
  const button = /** @type {HTMLElement} */ (document.querySelector(`[aria-controls="${id}"]`));
  if (byId(id).contains(document.activeElement)) button.focus();
  byId(id).hidden = isFolded;
  button.setAttribute('aria-expanded', `${!isFolded}`);
}

onClickOf('folds', 'aria-controls', (id) => fold(id, !byId(id).hidden));
byId('keys').addEventListener('click', () => /** @type {HTMLDialogElement} */ (byId('help')).showModal());
