// Shows a walk, and takes the reader's clicks.

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

const TIME = 'Let time pass. Any timer can be next.';

const walk = new Walk(JSON.parse(part('graph').textContent ?? ''));

/** @param {number[]} states */
function leavesOf(states) {
  const leaves = states.map((state) => walk.graph.states[state]).filter(({ isLeaf }) => isLeaf);
  return leaves.map(({ name }) => name).join(', ');
}

function showStates() {
  const { view } = walk;
  const fact = (/** @type {string[]} */ ...[kind, label, names]) =>
    names && make('span', kind, `${label} `, make('b', '', names), ' ');
  part('now').replaceChildren(
    fact('active', 'In', leavesOf(view.active)),
    fact('saved', 'Saved', leavesOf(view.saved)),
    fact('kept', 'Kept', view.kept.join(', ')),
  );
  for (const shape of document.querySelectorAll('[data-state]')) {
    const state = Number(shape.getAttribute('data-state'));
    shape.classList.toggle('leaf', walk.graph.states[state].isLeaf);
    shape.classList.toggle('active', view.active.includes(state));
    shape.classList.toggle('saved', view.saved.includes(state));
  }
}

/** The steps of each call: a click on an event or a timer, and the answers after it. */
function callsSoFar() {
  /** @type {Step[][]} */
  const calls = [];
  for (const step of walk.steps) {
    if (step.question) calls[calls.length - 1].push(step);
    else calls.push([step]);
  }
  return calls;
}

/** @param {Step[]} call */
function showRows(call) {
  const fired = call.flatMap(({ lines }) => lines.map(({ row }) => row));
  for (const element of document.querySelectorAll('[data-rows]')) {
    const rows = (element.getAttribute('data-rows')?.match(/\d+/g) ?? []).map(Number);
    element.classList.toggle('fired', rows.some((row) => fired.includes(row)));
    element.classList.toggle('asked', rows.includes(walk.question?.row ?? -1));
  }
}

/** A diagram can be larger than its pane. The page itself stays put, so that no button moves from under the pointer. */
function bringIntoView() {
  const pane = part('diagram');
  const before = walk.graph.views[walk.graph.points[(walk.steps.at(-2) ?? walk.last).to][0]];
  const leaves = [...pane.querySelectorAll('.active.leaf')];
  const isNew = (/** @type {Element} */ leaf) => !before.active.includes(Number(leaf.getAttribute('data-state')));
  const shape = pane.querySelector('.asked') ?? leaves.find(isNew) ?? leaves[0];
  const [inner, outer] = [shape?.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner && (inner.top < outer.top || inner.bottom > outer.bottom)) {
    pane.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
  if (inner && (inner.left < outer.left || inner.right > outer.right)) {
    pane.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
}

/** @param {Step[]} call */
function entryFor(call) {
  const items = call.flatMap(({ button, question, lines }) => [
    question ? make('li', 'asked', make('code', '', question.code), ' → ', make('b', '', button?.text ?? '')) : '',
    ...lines.map(({ kind, words, code }) => make('li', kind, `${words} `, make('code', '', code))),
  ]);
  const [view, prompt] = walk.graph.points[call[call.length - 1].to];
  const outcome = prompt === null ? make('span', 'faint', ` → ${leavesOf(walk.graph.views[view].active)}`) : '';
  return make('li', '', make('b', '', call[0].button?.text ?? 'A new machine'), outcome, make('ul', '', ...items));
}

/** Only what has changed is replaced, so that a screen reader says just that. */
function showLog() {
  const [log, calls] = [part('log'), callsSoFar()];
  const entries = calls.map(entryFor);
  const same = entries.findIndex((entry, index) => !entry.isEqualNode(log.children[index] ?? null));
  const kept = same < 0 ? entries.length : same;
  [...log.children].slice(kept).forEach((entry) => entry.remove());
  entries.slice(kept).forEach((entry) => log.append(entry));
  log.scrollTop = log.scrollHeight;
  showRows(calls[calls.length - 1]);
}

/** @param {Step} step */
function buttonFor({ button, lines, to }) {
  const text = button?.text ?? '';
  const isIdle = !walk.question && to === walk.last.to && lines.every(({ kind }) => kind === 'refusal');
  const element = make('button', isIdle ? 'idle' : '', text);
  if (isIdle) element.title = 'This changes nothing here';
  element.addEventListener('click', () => change(() => walk.click(text)));
  return element;
}

/**
 * @param {(Node | string)[]} legend
 * @param {Step[]} steps
 */
const groupOf = (legend, steps) =>
  steps.length === 0 ? '' : make('fieldset', '', make('legend', '', ...legend), ...steps.map(buttonFor));

function showChoices() {
  const { options, question } = walk;
  const ofKind = (/** @type {string[]} */ ...kinds) =>
    options?.filter(({ button }) => kinds.includes(button?.kind ?? '')) ?? [];
  const row = question?.row == null ? '' : make('span', 'faint', ` Row ${question.row + 1}`);
  const groups = question
    ? [groupOf([question.question, row, make('code', '', question.code)], ofKind('answer').sort(yesFirst))]
    : [groupOf(['Send an event'], ofKind('event', 'method')), groupOf([TIME], ofKind('time'))];
  const end = options ? 'Nothing more can happen.' : 'The page has no room for what follows. Undo, or start again.';
  part('choices').className = question ? 'question' : '';
  part('choices').replaceChildren(...(options?.length ? groups : [make('p', 'notice', end)]));
}

/**
 * @param {Step} a
 * @param {Step} b
 */
const yesFirst = (a, b) => Number(b.button?.text === 'Yes') - Number(a.button?.text === 'Yes');

function show() {
  showStates();
  showChoices();
  showLog();
  bringIntoView();
  part('link').setAttribute('href', walk.fragment);
  for (const id of ['undo', 'reset']) part(id).setAttribute('aria-disabled', `${walk.steps.length === 1}`);
}

/**
 * The buttons are made afresh, so the focus goes to the call that was last made, or else to the first.
 * @param {() => void} act
 */
function change(act) {
  const hadFocus = part('choices').contains(document.activeElement);
  act();
  part('notice').textContent = '';
  show();
  const buttons = [...part('choices').querySelectorAll('button')];
  const lastCall = callsSoFar().at(-1)?.[0].button?.text;
  const next = buttons.find((button) => button.textContent === lastCall) ?? buttons[0] ?? part('undo');
  if (hadFocus) next.focus({ preventScroll: true });
  try {
    history.replaceState(null, '', walk.fragment);
  } catch {
    // A browser refuses this when a key is held down for long. The link is still right.
  }
}

function replay() {
  const misfit = walk.replay(location.hash);
  const notice = `The link goes on with “${misfit}”, which cannot happen here. The table may have changed.`;
  part('notice').textContent = misfit === undefined ? '' : notice;
  show();
}

const undo = () => change(() => walk.keep(walk.steps.length - 2));
const reset = () => change(() => walk.keep(0));

/** @param {string} text */
const answer = (text) => () => walk.question && change(() => walk.click(text));

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = { u: undo, r: reset, y: answer('Yes'), n: answer('No') };

part('undo').addEventListener('click', undo);
part('reset').addEventListener('click', reset);
addEventListener('hashchange', replay);
addEventListener('keydown', (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey) KEYS[event.key.toLowerCase()]?.();
});
replay();
