// The program's text reaches the page only through `element`, so it always stays text.

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function element(tag, attributes, ...children) {
  const made = ['rect', 'text'].includes(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} text */
const faint = (text) => element('span', { class: 'faint' }, text);

/** @param {string} text */
const code = (text) => element('code', {}, text);

/** @param {...(Node | string)} words */
const paragraph = (...words) => element('p', {}, ...words);

const SECOND = 1e9;

/** @param {number} moment */
const seconds = (moment) => `${(moment / SECOND).toFixed(3)} s`;

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/**
 * Calls `act` with the value of the attribute `name`, when something in `id` that has it is clicked.
 * @param {string} id
 * @param {string} name
 * @param {(value: string) => void} act
 */
function onClickOf(id, name, act) {
  byId(id).addEventListener('click', (event) => {
    const value = /** @type {Element} */ (event.target).closest(`[${name}]`)?.getAttribute(name);
    if (typeof value === 'string') act(value);
  });
}

/** @param {string} id */
const isPressed = (id) => byId(id).getAttribute('aria-pressed') === 'true';

/**
 * @param {string} id
 * @param {boolean} pressed
 */
const setPressed = (id, pressed) => byId(id).setAttribute('aria-pressed', `${pressed}`);

/**
 * Makes the children of `parent` look like `wanted`. Nodes are reused, by `data-key` where they have
 * one, so that focus, selected text and a click in progress outlast a redraw.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function show(parent, wanted) {
  const keyOf = (/** @type {Node} */ node, /** @type {number} */ place) =>
    `${node.nodeName} ${(node instanceof Element && node.getAttribute('data-key')) || place}`;
  const existing = new Map([...parent.childNodes].map((node, place) => [keyOf(node, place), node]));
  const nodes = wanted.map((node, place) => morph(existing.get(keyOf(node, place)), node));
  const kept = new Set(nodes);
  [...parent.childNodes].filter((node) => !kept.has(node)).forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node | undefined} old
 * @param {Node} wanted
 */
function morph(old, wanted) {
  if (!old || old.isEqualNode(wanted)) return old ?? wanted;
  if (!(old instanceof Element && wanted instanceof Element)) {
    return Object.assign(old, { nodeValue: wanted.nodeValue });
  }
  old.getAttributeNames().filter((name) => !wanted.hasAttribute(name)).forEach((name) => old.removeAttribute(name));
  [...wanted.attributes].forEach(({ name, value }) => old.setAttribute(name, value));
  show(old, [...wanted.childNodes]);
  return old;
}
