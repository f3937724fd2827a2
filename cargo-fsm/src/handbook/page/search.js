// Narrows the index to the tables that have every word that is typed.

const field = /** @type {HTMLInputElement} */ (document.getElementById('search'));
const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('.cards > li')]);

function narrow() {
  const terms = field.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const card of cards) {
    const { names = '', words = '' } = card.dataset;
    card.hidden = !terms.every((term) => words.includes(term) || names.toLowerCase().includes(term));
    const hits = names.split(' ').filter((name) => terms.some((term) => name.toLowerCase().includes(term)));
    card.querySelector('.hits')?.replaceChildren([...new Set(hits)].slice(0, 12).join(', '));
  }
  const count = cards.filter((card) => !card.hidden).length;
  document.getElementById('found')?.replaceChildren(terms.length === 0 ? '' : `${count} of ${cards.length} found`);
}

/** Enter opens the table that has the name which is typed, or else the first. */
function openBest() {
  const links = cards.filter((card) => !card.hidden).map((card) => card.querySelector('a'));
  (links.find((link) => link?.text.toLowerCase() === field.value.trim().toLowerCase()) ?? links[0])?.click();
}

field.addEventListener('input', narrow);
addEventListener('keydown', (event) => {
  if (event.target === field && event.key === 'Enter' && !event.isComposing) openBest();
  if (event.target !== field && event.key === '/') {
    event.preventDefault();
    field.focus();
  }
});
// Going back restores what was typed.
addEventListener('pageshow', narrow);
