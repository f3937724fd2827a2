// What a recording says about one moment, and where it says nothing.

/**
 * @param {{at: number}[]} items
 * @param {number} at
 */
const indexAt = (items, at) => lastUpTo(items, at, (it) => it.at);

/**
 * @param {Instance} instance
 * @param {number} at
 * @returns {Whereabouts}
 */
function whereabouts({ moves, born }, at) {
  const index = indexAt(moves, at);
  const { leaves, until = Infinity } = moves[index] ?? { leaves: [] };
  if (index >= 0 && at <= until) return { status: leaves.length > 0 ? 'known' : 'ended', leaves, index };
  if (index >= 0 || (moves[0]?.number > 0 && born <= at)) return { status: 'unrecorded', leaves: [], index };
  // Only one that was named before the inspector started is known without a record.
  return { status: born === 0 ? 'unseen' : 'absent', leaves: [], index };
}

/**
 * @param {Moment} moment
 * @param {Instance} instance
 * @returns {Scene}
 */
function sceneOf({ recording, at }, instance) {
  const all = [instance.moves, ...Object.values(instance.track?.notes ?? {})].flat();
  const entries = all.filter((it) => it.at <= recording.now).sort((a, b) => a.at - b.at);
  const where = whereabouts(instance, at);
  const sight = { machine: recording.machines[instance.machine], instance, entries };
  const [sample] = where.status === 'known' ? samplesBetween(sight, instance.moves[where.index].at, at) : [];
  return { recording, at, ...where, ...sight, sample };
}

/**
 * The samples, and the records that hold one, newest first. Both ends count.
 * @param {{instance: Instance, entries: Entry[]}} sight
 * @param {number} from
 * @param {number} to
 * @returns {Sample[]}
 */
function samplesBetween({ instance, entries }, from, to) {
  /** @type {<T extends {at: number}>(items: T[]) => T[]} */
  const within = (items) => items.slice(indexAt(items, from - 1) + 1, indexAt(items, to) + 1);
  const ofRecords = within(entries).flatMap(({ at, states, kept }) => (states && kept ? [{ at, states, kept }] : []));
  return [...ofRecords, ...within(instance.track?.samples ?? [])].sort((a, b) => b.at - a.at);
}

/**
 * @param {State} state
 * @param {number[]} leaves
 */
const isActive = (state, leaves) => leaves.some((leaf) => state.leaves[0] <= leaf && leaf < state.leaves[1]);

/**
 * @param {Machine} machine
 * @param {number[]} leaves
 */
const leafStates = (machine, leaves) => machine.states.filter((state) => state.isLeaf && isActive(state, leaves));

/**
 * @param {Machine} machine
 * @param {number[]} leaves
 */
const leafNames = (machine, leaves) =>
  leafStates(machine, leaves)
    .map((state) => state.name)
    .join(' + ');

/**
 * The move just before the one at `index`, unless that was dropped.
 * @param {Move[]} moves
 * @param {number} index
 */
const moveBefore = (moves, index) =>
  moves[index - 1]?.number === moves[index].number - 1 ? moves[index - 1] : undefined;

/**
 * The move that has entered a state that is active after the move at `index`, if that is recorded.
 * @param {Move[]} moves
 * @param {number} index
 * @param {State} state
 */
function arrivalOf(moves, index, state) {
  for (let place = index; place >= 0; place--) {
    const before = moveBefore(moves, place);
    if (!before) return undefined;
    if (moves[place].kind === 'restarted' || !isActive(state, before.leaves)) return moves[place];
  }
  return undefined;
}

/**
 * The leaves that the move at `index` has entered or has left, as far as that is recorded.
 * @param {{machine: Machine, instance: Instance}} sight
 * @param {number} index
 */
function changeAt({ machine, instance: { moves } }, index) {
  const after = moves[index]?.leaves ?? [];
  const before = (moves[index] && moveBefore(moves, index)?.leaves) ?? after;
  const only = (/** @type {number[]} */ these, /** @type {number[]} */ others) =>
    leafStates(
      machine,
      these.filter((leaf) => !others.includes(leaf)),
    );
  return { entered: only(after, before), left: only(before, after) };
}

/**
 * How many records of its own sort were dropped just before `entry`.
 * @param {Instance} instance
 * @param {Entry} entry
 */
function droppedBefore({ moves, track }, entry) {
  const alike = (entry.topic ? track?.notes[entry.topic] : moves) ?? [];
  return entry.number - (alike[indexAt(alike, entry.at) - 1]?.number ?? -1) - 1;
}
