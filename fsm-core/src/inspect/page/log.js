// The rows that fired and the events that were rejected, newest first.

const LOG_LINES = 150;

/** @param {Scene | undefined} scene */
function showLog(scene) {
  show(byId('log'), scene ? logOf(scene) : []);
}

/** @param {Scene} scene */
function logOf(scene) {
  const { track } = scene;
  const onlyRejected = inputById('only-rejected').checked;
  const last = track.entries.findLastIndex((entry) => entry.at <= scene.end);
  const lines = [];
  // The list moves back by whole pages, so that it stands still while one steps through it.
  const newest = onlyRejected ? last : last - Math.floor((last - Math.max(scene.index, 0)) / LOG_LINES) * LOG_LINES;
  for (let index = Math.min(newest, last); index >= 0 && lines.length < LOG_LINES; index--) {
    const [entry, dropped] = [track.entries[index], droppedBefore(track, index)];
    if (!onlyRejected || entry.kind === 'rejected') lines.push(logLine(scene, entry, index === scene.index));
    if (dropped > 0) {
      const attributes = { class: 'faint', 'data-key': `before ${entry.number}` };
      lines.push(element('li', attributes, `${dropped} records were dropped here, to keep memory bounded.`));
    }
  }
  return lines;
}

/**
 * @param {Scene} scene
 * @param {Entry} entry
 * @param {boolean} isCurrent
 */
function logLine({ machine }, entry, isCurrent) {
  const place = entry.kind === 'fired' ? placeOf(machine.rows[entry.row]) : faint('');
  const causes = entry.kind === 'rejected' ? causesOf(machine, entry) : [];
  const button = element(
    'button',
    { 'data-entry': `${entry.number}`, 'aria-current': `${isCurrent}` },
    faint(seconds(entry.at)),
    element('span', { class: 'summary' }, summaryOf(machine, entry)),
    place,
    ...causes.map((cause) => element('span', { class: 'cause' }, ...cause)),
  );
  return element('li', { class: entry.kind, 'data-key': `#${entry.number}` }, button);
}
