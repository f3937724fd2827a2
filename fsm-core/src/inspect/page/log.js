// The records of the selected instance, newest first, a page at a time.

const LOG_LINES = 200;

/** @type {Record<Topic | 'moves', string>} */
const SORTS = {
  moves: 'transitions',
  stays: 'rows that stay',
  rejections: 'rejections',
  attempts: 'attempts',
  kept: 'deferred events',
  errors: 'errors',
};

/**
 * The page that the user has turned to. Without one, it is the page of the moment.
 * @type {number | undefined}
 */
let turnedPage;
let shownPage = 0;

/**
 * What each record says, for the search.
 * @type {WeakMap<Entry, string>}
 */
const logTexts = new WeakMap();

/**
 * The entries that the log's controls let through, oldest first.
 * @param {Scene} scene
 */
function loggedIn(scene) {
  const words = inputById('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const onlyRejected = inputById('only-rejected').checked;
  const textOf = (/** @type {Entry} */ entry) => {
    if (!logTexts.has(entry))
      logTexts.set(
        entry,
        lineOf(scene, entry)
          .map((it) => it.textContent)
          .join(' ')
          .toLowerCase(),
      );
    return logTexts.get(entry) ?? '';
  };
  return scene.entries.filter(
    (entry) => (!onlyRejected || entry.kind === 'rejected') && words.every((word) => textOf(entry).includes(word)),
  );
}

/** @param {Scene | undefined} scene */
function showLog(scene) {
  const entries = scene ? loggedIn(scene) : [];
  const current = indexAt(entries, scene?.at ?? 0);
  const pages = Math.max(Math.ceil(entries.length / LOG_LINES), 1);
  shownPage = Math.min(Math.max(turnedPage ?? Math.floor((entries.length - 1 - current) / LOG_LINES), 0), pages - 1);
  const skipped = shownPage * LOG_LINES;
  const shown = entries.slice(Math.max(entries.length - skipped - LOG_LINES, 0), entries.length - skipped).reverse();
  const lines = scene ? shown.flatMap((entry) => logItems(scene, entry, entry === entries[current])) : [];
  const omissions = (scene ? omissionsOf(scene) : []).map((text) => element('li', { class: 'gap faint' }, text));
  show(byId('log'), [...omissions, ...lines]);
  const extent =
    pages > 1 ? `${skipped + 1}–${skipped + shown.length} of ${entries.length}` : counted(shown.length, 'line');
  show(byId('extent'), [new Text(extent)]);
  // Not `disabled`, which would take the focus away from the keyboard.
  byId('newer').setAttribute('aria-disabled', `${shownPage === 0}`);
  byId('older').setAttribute('aria-disabled', `${shownPage === pages - 1}`);
}

/**
 * What is missing at the newest end of the log, where no line follows that could say so.
 * @param {Scene} scene
 */
function omissionsOf({ instance, recording: { now } }) {
  const { track } = instance;
  if (!track) return ['Only its transitions are recorded.'];
  if (track.updated < now) return [`After ${seconds(track.updated)}, only its transitions are recorded.`];
  const next = Object.values(track.notes).flatMap((notes) => notes[indexAt(notes, now) + 1] ?? []);
  const incomplete = next.filter((note) => droppedBefore(instance, note) > 0);
  return incomplete.map(({ topic }) => `The latest records of ${SORTS[topic]} may have been dropped.`);
}

/**
 * @param {Scene} scene
 * @param {Entry} entry
 * @param {boolean} isCurrent
 */
function logItems(scene, entry, isCurrent) {
  const attributes = { 'data-entry': `${entry.at}`, 'aria-current': `${isCurrent}` };
  const button = element(
    'button',
    attributes,
    faint(seconds(entry.at)),
    ' ',
    element('span', {}, ...lineOf(scene, entry)),
  );
  const kind = [entry.kind, entry.kind === 'kept' ? entry.fate : '', entry.at > scene.at ? 'later' : ''];
  const line = element('li', { class: kind.filter(Boolean).join(' '), 'data-key': `${entry.at}` }, button);
  const dropped = droppedBefore(scene.instance, entry);
  const gap = `Before this, ${counted(dropped, 'record')} of ${SORTS[entry.topic ?? 'moves']} had to be dropped.`;
  return dropped > 0 ? [line, element('li', { class: 'gap faint', 'data-key': `before ${entry.at}` }, gap)] : [line];
}

/**
 * @param {Scene} scene
 * @param {Entry} entry
 */
function lineOf(scene, entry) {
  const place = 'row' in entry ? [' ', placeOf(scene.machine.rows[entry.row])] : [];
  const causes = causesOf(scene, entry).map((cause) => element('span', { class: 'cause' }, ' ', ...cause));
  return [element('span', { class: 'summary' }, ...summaryOf(scene, entry), ...place), ...causes];
}
