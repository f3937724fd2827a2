// The machines and their instances at one moment, and how many are in each state.

const LISTED = 40;
/** Without a filter, only this many of a machine's ended instances are listed at first. */
const LISTED_ENDED = 3;

/** How many more than that the user has asked for. */
let listedExtra = 0;

/**
 * @param {Machine} machine
 * @param {Instance} instance
 */
const titleOf = (machine, instance) => instance.name ?? `${machine.name} #${instance.id}`;

/**
 * @param {Moment} moment
 * @returns {(Whereabouts & {instance: Instance})[]}
 */
const presentAt = ({ recording, at }) =>
  Object.values(recording.instances)
    .map((instance) => ({ instance, ...whereabouts(instance, at) }))
    .filter(({ status }) => status !== 'absent');

/**
 * @param {Moment} moment
 * @param {number | undefined} selected
 */
function showInstances(moment, selected) {
  const { machines, missedUntil } = moment.recording;
  const [filter, present] = [inputById('filter').value.trim(), presentAt(moment)];
  const matches = matcherFor(filter, machines);
  const byMachine = machines.map((_, index) => present.filter(({ instance }) => instance.machine === index));
  show(
    byId('states'),
    machines.flatMap((machine, index) => stateCounts(machine, byMachine[index], filter)),
  );

  const groups = machines.flatMap((machine, index) => {
    const found = byMachine[index].filter(({ instance, leaves }) => matches(instance, leaves));
    const attributes = { 'data-key': `machine ${index}` };
    return found.length > 0 ? [element('div', attributes, ...listOf(machine, found, filter, selected))] : [];
  });
  const notes = [
    groups.length === 0 && (filter ? 'No instance fits at this moment.' : 'No instances at this moment.'),
    moment.at < missedUntil && 'Some instances that have ended since are not recorded.',
  ];
  show(byId('instances'), [...groups, ...notes.flatMap((note) => (note ? [paragraph(faint(note))] : []))]);
}

/**
 * @param {Machine} machine
 * @param {ReturnType<typeof presentAt>} found
 * @param {string} filter
 * @param {number | undefined} selected
 */
function listOf(machine, found, filter, selected) {
  const rank = (/** @type {Instance} */ { name }) => (name === null ? 2 : Number(name !== filter));
  const living = found.filter(({ status }) => status !== 'ended').sort((a, b) => rank(a.instance) - rank(b.instance));
  const ended = found.filter(({ status }) => status === 'ended').reverse();
  const first = (/** @type {typeof found} */ all, /** @type {number} */ count) =>
    all.filter(({ instance }, place) => place < count + listedExtra || instance.id === selected);
  const listed = [...first(living, LISTED), ...first(ended, filter ? LISTED : LISTED_ENDED)];
  const more = element(
    'button',
    { 'data-key': 'more', 'data-more': '' },
    faint(`and ${found.length - listed.length} more…`),
  );
  return [
    element('h2', {}, `${machine.name} (${living.length})`),
    ...listed.map((it) => instanceButton(machine, it, selected)),
    ...(listed.length < found.length ? [more] : []),
  ];
}

/**
 * @param {Machine} machine
 * @param {Whereabouts & {instance: Instance}} where
 * @param {number} [selected]
 */
function instanceButton(machine, { instance, status, leaves }, selected) {
  const { id, name } = instance;
  const attributes = { 'data-key': `#${id}`, 'data-instance': `${id}`, 'aria-current': `${id === selected}` };
  const where = element(
    'span',
    { class: 'faint where' },
    status === 'known' ? leafNames(machine, leaves) : STATUSES[status],
  );
  return element('button', attributes, titleOf(machine, instance), name === null ? ' ' : faint(` #${id} `), where);
}

/**
 * A button for each leaf that an instance is in, which filters for it.
 * @param {Machine} machine
 * @param {Whereabouts[]} all
 * @param {string} filter
 */
function stateCounts(machine, all, filter) {
  const living = all.filter(({ status }) => status !== 'ended');
  if (living.length < 2) return [];
  /** @type {Map<number, number>} */
  const counts = new Map();
  living.forEach(({ leaves }) => leaves.forEach((leaf) => counts.set(leaf, (counts.get(leaf) ?? 0) + 1)));
  const buttons = leafStates(machine, [...counts.keys()]).map(({ name, leaves: [leaf] }) => {
    const words = `${machine.name} ${name}`;
    const attributes = { 'data-key': name, 'data-filter': words, 'aria-pressed': `${filter === words}` };
    return element('button', attributes, `${name} `, faint(`${counts.get(leaf)}`));
  });
  const unknown = living.filter(({ status }) => status !== 'known').length;
  const rest = unknown > 0 ? [faint(`${unknown} not recorded`)] : [];
  return [
    element('div', { 'data-key': machine.name }, element('h2', {}, `${machine.name} by state`), ...buttons, ...rest),
  ];
}
