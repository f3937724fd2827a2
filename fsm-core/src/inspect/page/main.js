// What is selected and which moment is shown; the controls; polling; saving.

const BETWEEN_POLLS = 60;
const BETWEEN_RETRIES = 500;

// Taken before anything is drawn, as the frame of a saved recording.
const blankPage = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
const diagram = new Diagram();

/** @type {{recording: Recording, selected?: number, paused?: {at: number, end: number, entry?: number}}} */
const view = JSON.parse(byId('saved').textContent || 'null') ?? { recording: emptyRecording() };
const isSaved = view.recording.run !== '';
/** @type {'connected' | 'lost' | 'restarted'} */
let link = 'lost';
/** What the user last chose, to find it again after the game restarts. */
let chosenTitle = '';

function currentScene() {
  const { recording, selected, paused } = view;
  const track = recording.tracks.find((it) => it.instance.id === selected);
  const moment = paused ?? { at: recording.now, end: recording.now };
  return track && sceneAt(recording.machines[track.instance.machine], track, moment);
}

function statusText() {
  if (isSaved) return 'A saved recording';
  if (link === 'lost') return 'The game is not running. Waiting for it…';
  if (link === 'restarted') return 'The game has restarted. Go live to leave this recording.';
  return view.paused ? 'Paused, while the game runs on' : 'Live';
}

function draw() {
  const scene = currentScene();
  show(byId('status'), [new Text(statusText())]);
  show(byId('pause'), [new Text(view.paused ? 'Go live' : 'Pause')]);
  showInstances(view.recording, view.selected);
  showDetails(scene);
  showTimeline(scene);
  showLog(scene);
  // Last, because its pane gets the room that the timeline leaves.
  diagram.show(scene, !view.paused);
}

/**
 * @param {number} at
 * @param {number} [entry]
 */
function goTo(at, entry) {
  const end = view.paused?.end ?? view.recording.now;
  view.paused = { at: Math.min(at, end), end, entry };
  draw();
}

function togglePause() {
  if (!view.paused) goTo(Infinity);
  else if (!isSaved) view.paused = undefined;
  draw();
}

/** @param {-1 | 1} direction */
function step(direction) {
  const scene = currentScene();
  if (!scene) return;
  const isPastEntry = scene.at > scene.track.entries[scene.index]?.at;
  const entry = scene.track.entries[scene.index + (direction < 0 && isPastEntry ? 0 : direction)];
  if (entry && entry.at <= scene.end) goTo(entry.at, entry.number);
  byId('log').querySelector('[aria-current="true"]')?.scrollIntoView({ block: 'nearest' });
}

function save() {
  const page = /** @type {HTMLElement} */ (blankPage.cloneNode(true));
  const { now } = view.recording;
  // Inside a script element, only `<` could end the data.
  const data = JSON.stringify({ ...view, paused: { at: now, ...view.paused, end: now } }).replaceAll('<', '\\u003c');
  page.querySelector('#saved')?.replaceChildren(data);
  const href = URL.createObjectURL(new Blob([`<!doctype html>\n${page.outerHTML}`], { type: 'text/html' }));
  /** @type {HTMLElement} */ (element('a', { href, download: 'fsm-recording.html' })).click();
  URL.revokeObjectURL(href);
}

/** @param {Answer} answer */
function receive(answer) {
  const hasRestarted = answer.run !== view.recording.run;
  // Someone who has paused is still reading the old run.
  link = hasRestarted && view.paused && currentScene() ? 'restarted' : 'connected';
  if (link === 'restarted') return;
  if (hasRestarted) Object.assign(view, { recording: emptyRecording(), selected: undefined, paused: undefined });
  absorb(view.recording, answer);
  const { listed, machines } = view.recording;
  const chosen = listed.find((it) => !it.ended && titleOf(machines[it.machine], it) === chosenTitle);
  // A loaded save replaces an instance by another of the same name.
  const hasEnded = currentScene()?.track.instance.ended && !view.paused;
  if (chosen && (hasEnded || !currentScene()) && chosenTitle) view.selected = chosen.id;
  view.selected ??= listed[0]?.id;
  const instance = currentScene()?.track.instance;
  if (instance && !instance.ended) chosenTitle ||= instance.name ?? '';
}

async function poll() {
  const { recording, selected } = view;
  const query = new URLSearchParams({
    run: recording.run,
    filter: inputById('filter').value,
    follow: `${selected}`,
    machines: `${recording.machines.length}`,
    cursors: cursors(recording),
  });
  const response = fetch(`poll?${query}`, { signal: AbortSignal.timeout(5000) });
  const answer = await response.then((it) => it.json()).catch(() => undefined);
  setTimeout(poll, answer && link !== 'restarted' ? BETWEEN_POLLS : BETWEEN_RETRIES);
  if (answer) receive(answer);
  else link = 'lost';
  draw();
}

/**
 * The number in the attribute `name` of what was clicked.
 * @param {Event} event
 * @param {string} name
 */
const clicked = (event, name) => Number(/** @type {Element} */ (event.target).closest(`[${name}]`)?.getAttribute(name));

byId('instances').addEventListener('click', (event) => {
  const instance = view.recording.listed.find((it) => it.id === clicked(event, 'data-instance'));
  if (!instance) return;
  view.selected = instance.id;
  chosenTitle = instance.ended ? '' : titleOf(view.recording.machines[instance.machine], instance);
  draw();
});
byId('log').addEventListener('click', (event) => {
  const entry = currentScene()?.track.entries.find((it) => it.number === clicked(event, 'data-entry'));
  if (entry) goTo(entry.at, entry.number);
});
for (const kind of /** @type {const} */ (['pointerdown', 'pointermove'])) {
  byId('lanes').addEventListener(kind, (event) => {
    const scene = currentScene();
    const lane = /** @type {Element} */ (event.target).closest('.lane')?.getBoundingClientRect();
    if (!scene || !lane || event.buttons !== 1) return;
    const { from, to } = windowOf(scene);
    goTo(Math.max(0, from + 1 + ((to - from) * (event.clientX - lane.left)) / lane.width));
  });
}
byId('filter').addEventListener('input', () => {
  if (isSaved) filterSaved(view.recording, inputById('filter').value);
  draw();
});
byId('scrub').addEventListener('input', () => goTo(inputById('scrub').valueAsNumber * 1e4));
byId('span').addEventListener('input', draw);
byId('only-rejected').addEventListener('input', draw);
byId('earlier').addEventListener('click', () => step(-1));
byId('later').addEventListener('click', () => step(1));
byId('pause').addEventListener('click', togglePause);
byId('save').addEventListener('click', save);
document.addEventListener('keydown', (event) => {
  /** @type {Record<string, () => void>} */
  const keys = { p: togglePause, '[': () => step(-1), ']': () => step(1), '/': () => byId('filter').focus() };
  if (!keys[event.key] || event.target === byId('filter') || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});

if (isSaved) {
  byId('pause').hidden = true;
  filterSaved(view.recording, '');
  draw();
} else {
  poll();
}
