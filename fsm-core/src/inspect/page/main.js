// What is selected and which moment is shown; the controls; polling; saving.

const BETWEEN_POLLS = 60;
const BETWEEN_RETRIES = 500;

// Taken before anything is drawn, as the frame of a saved recording.
const blankPage = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
const diagram = new Diagram();

/**
 * `selected` is an id in the recording that is shown. After a restart, `sought` is what was selected before.
 * @type {{paused?: Moment, selected?: number, sought?: Identity}}
 */
const view = JSON.parse(byId('saved').textContent || '{}');
const isSaved = view.paused !== undefined;
let live = emptyRecording();
let isConnected = false;

/** @returns {Moment} */
const shownMoment = () => view.paused ?? { recording: live, at: live.now };

function shownScene() {
  const moment = shownMoment();
  const instance = moment.recording.instances[view.selected ?? -1];
  return instance ? sceneOf(moment, instance) : undefined;
}

function statusText() {
  const { recording, at } = shownMoment();
  if (isSaved) return `A saved recording, at ${seconds(at)} of ${seconds(recording.now)}`;
  if (!isConnected)
    return `The game is not running. ${live.run ? `This is how it was at ${seconds(at)}.` : 'Waiting for it…'}`;
  if (recording.run !== live.run) return 'The game has restarted. Go live to leave this recording.';
  return view.paused ? `Paused at ${seconds(at)}, while the game runs on` : 'Live';
}

function draw() {
  const [moment, scene] = [shownMoment(), shownScene()];
  show(byId('status'), [new Text(statusText())]);
  show(byId('pause'), [new Text(view.paused ? 'Go live' : 'Pause')]);
  showInstances(moment, view.selected);
  showNotice(scene, view.sought);
  showDetails(scene);
  showCoverage(scene);
  showTimeline(moment, scene);
  showLog(scene);
  // Last, because its pane gets the room that the others leave.
  diagram.show(scene, !view.paused);
}

/** @param {number} at */
function goTo(at) {
  const { recording } = shownMoment();
  view.paused = { recording, at: Math.min(Math.max(at, 0), recording.now) };
  turnedPage = undefined;
  draw();
}

function togglePause() {
  if (!view.paused) return goTo(Infinity);
  const { recording } = view.paused;
  view.paused = turnedPage = undefined;
  carrySelectionFrom(recording);
  return draw();
}

/** @param {-1 | 1} direction */
function step(direction) {
  const scene = shownScene();
  if (!scene) return;
  const entries = loggedIn(scene);
  const entry = entries[direction < 0 ? indexAt(entries, scene.at - 1) : indexAt(entries, scene.at) + 1];
  if (entry) goTo(entry.at);
  byId('log').querySelector('[aria-current="true"]')?.scrollIntoView({ block: 'nearest' });
}

/**
 * This pauses, since new records would shift the pages.
 * @param {-1 | 1} direction
 */
function turnPage(direction) {
  if (byId(direction < 0 ? 'newer' : 'older').getAttribute('aria-disabled') === 'true') return;
  view.paused = shownMoment();
  turnedPage = shownPage + direction;
  draw();
  byId('log').scrollTo(0, 0);
}

/** @param {string} id */
function select(id) {
  Object.assign(view, { selected: Number(id), sought: undefined });
  turnedPage = undefined;
  draw();
}

/** @param {Recording} before What was shown until now. */
function carrySelectionFrom(before) {
  const instance = before.instances[view.selected ?? -1];
  if (instance && before.run !== live.run)
    Object.assign(view, { selected: undefined, sought: identityOf(before, instance) });
  if (live.instances[view.selected ?? -1]) return;
  const living = presentAt(shownMoment())
    .map((it) => it.instance)
    .filter(({ ended }) => !ended);
  const found = view.sought ? findAgain(live, view.sought) : (living.find(({ name }) => name !== null) ?? living[0]);
  Object.assign(view, { selected: found?.id, sought: found ? undefined : view.sought });
}

function save() {
  const page = /** @type {HTMLElement} */ (blankPage.cloneNode(true));
  // Inside a script element, only `<` could end the data.
  const data = JSON.stringify({ paused: shownMoment(), selected: view.selected }).replaceAll('<', '\\u003c');
  page.querySelector('#saved')?.replaceChildren(data);
  const href = URL.createObjectURL(new Blob([`<!doctype html>\n${page.outerHTML}`], { type: 'text/html' }));
  /** @type {HTMLElement} */ (element('a', { href, download: 'fsm-recording.html' })).click();
  URL.revokeObjectURL(href);
}

/** @param {Answer} answer */
function receive(answer) {
  const before = live;
  live = absorb(answer.run === before.run ? before : emptyRecording(), answer, view.selected);
  if (!view.paused) return carrySelectionFrom(before);
  const recording = withTrackOf(view.paused.recording, live, view.selected ?? -1);
  if (recording !== view.paused.recording) view.paused = { ...view.paused, recording };
  return undefined;
}

async function poll() {
  const follow = shownMoment().recording.run === live.run ? view.selected : undefined;
  const query = { run: live.run, since: `${live.now}`, machines: `${live.machines.length}`, follow: `${follow ?? ''}` };
  const response = fetch(`poll?${new URLSearchParams(query)}`, { signal: AbortSignal.timeout(5000) });
  const answer = await response.then((it) => it.json()).catch(() => undefined);
  setTimeout(poll, answer ? BETWEEN_POLLS : BETWEEN_RETRIES);
  const paused = view.paused;
  isConnected = answer !== undefined;
  if (answer) receive(answer);
  if (paused && paused === view.paused) show(byId('status'), [new Text(statusText())]);
  else draw();
}

for (const kind of /** @type {const} */ (['pointerdown', 'pointermove'])) {
  byId('lanes').addEventListener(kind, (event) => {
    const lane = /** @type {Element} */ (event.target).closest('.lane')?.getBoundingClientRect();
    if (!lane || event.buttons !== 1) return;
    const { from, to } = windowOf(shownMoment());
    goTo(Math.round(from + 1 + ((to - from) * (event.clientX - lane.left)) / lane.width));
  });
}
for (const id of ['filter', 'search', 'only-rejected']) {
  byId(id).addEventListener('input', () => {
    [listedExtra, turnedPage] = [0, undefined];
    draw();
  });
}
onClickOf('instances', 'data-instance', select);
onClickOf('notice', 'data-instance', select);
onClickOf('instances', 'data-more', () => {
  listedExtra += 200;
  draw();
});
onClickOf('states', 'data-filter', (words) => {
  inputById('filter').value = inputById('filter').value === words ? '' : words;
  draw();
});
onClickOf('log', 'data-entry', (at) => goTo(Number(at)));
byId('never').addEventListener('click', () => {
  setPressed('never', !isPressed('never'));
  draw();
});
byId('scrub').addEventListener('input', () => goTo(inputById('scrub').valueAsNumber * SLIDER_STEP));
byId('span').addEventListener('input', draw);
byId('coverage').addEventListener('toggle', () => {
  draw();
  byId('coverage').scrollIntoView();
});
byId('earlier').addEventListener('click', () => step(-1));
byId('later').addEventListener('click', () => step(1));
byId('newer').addEventListener('click', () => turnPage(-1));
byId('older').addEventListener('click', () => turnPage(1));
byId('pause').addEventListener('click', togglePause);
byId('save').addEventListener('click', save);

byId('pause').hidden = isSaved;
if (isSaved) draw();
else poll();
