// How often each row has fired, in all instances of the machine.

/**
 * The rows that had not fired by the scene's moment. Hooks are not counted.
 * @param {Scene} scene
 */
function neverFired({ recording, machine, instance, at }) {
  const counts = recording.tallies[instance.machine].at(-1)?.counts ?? [];
  return new Set(
    machine.rows.flatMap((row, index) => (!row.isHook && (counts[index]?.[1] ?? Infinity) > at ? [index] : [])),
  );
}

/** @param {Scene | undefined} scene */
function showCoverage(scene) {
  byId('coverage').hidden = !scene;
  if (!scene) return;
  const { recording, machine, instance, at } = scene;
  const [never, rows] = [neverFired(scene), [...machine.rows.entries()].filter(([, row]) => !row.isHook)];
  show(byId('covered'), [new Text(`${rows.length - never.size} of ${counted(rows.length, 'row')} have fired`)]);
  if (!byId('coverage').hasAttribute('open')) return;

  const tallies = recording.tallies[instance.machine];
  const tally = tallies[indexAt(tallies, at)];
  const lines = rows.map(([index, row]) => {
    const count = never.has(index) ? 'never' : `${tally?.counts[index]?.[0] ?? 'yes'}`;
    const text = element('span', {}, code(row.text), ' ', placeOf(row));
    return element('li', { class: never.has(index) ? 'never' : '' }, element('b', {}, `${count} `), text);
  });
  const age = tally ? `Counts ${asOf(tally.at, at)}` : 'Counts: not recorded';
  show(byId('rows'), [paragraph(faint(`In every ${machine.name}. ${age}`)), element('ul', {}, ...lines)]);
}
