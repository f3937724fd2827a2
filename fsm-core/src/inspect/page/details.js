// The active states with their clocks, timers and data, the stack, and the deferred events.

/** @param {Scene | undefined} scene */
function showDetails(scene) {
  show(byId('details'), scene ? detailsOf(scene) : []);
}

/** @param {Scene} scene */
function detailsOf(scene) {
  const { machine, instance, status, leaves, sample, at } = scene;
  const heading = element('h2', {}, `${titleOf(machine, instance)} at ${seconds(at)}`);
  if (status !== 'known') return [heading, paragraph(faint(STATUSES[status]))];
  const age = sample ? `Values ${asOf(sample.at, at)}` : 'Clocks, timers, data and the stack: not recorded';
  const hint = 'They are recorded from the first call after an instance is named or selected.';
  const active = machine.states.flatMap((state, index) => {
    const snapshot = sample?.states.find((it) => it.state === index && !it.saved);
    const isWorthShowing = state.isLeaf || (snapshot && state.data.length + state.timers.length > 0);
    return isActive(state, leaves) && isWorthShowing ? [activeState(scene, state, snapshot)] : [];
  });
  return [
    heading,
    element('p', { class: sample && at - sample.at <= FRESH ? 'age faint' : 'age old' }, age),
    ...(sample ? [] : [paragraph(faint(hint))]),
    ...active,
    ...section('Saved on the stack, newest first', savedStates(scene)),
    ...section(
      'Deferred events, oldest first',
      (sample?.kept ?? []).map((it) => keptEvent(machine, it)),
    ),
    ...statesJustLeft(scene),
  ];
}

/**
 * @param {string} heading
 * @param {Element[]} content
 */
const section = (heading, content) => (content.length > 0 ? [element('h2', {}, heading), ...content] : []);

/**
 * @param {Scene} scene
 * @param {State} state
 * @param {StateSnapshot | undefined} snapshot
 */
function activeState(scene, state, snapshot) {
  const arrival = arrivalOf(scene.instance.moves, scene.index, state);
  const row = state.isLeaf && arrival?.kind === 'fired' ? scene.machine.rows[arrival.row] : undefined;
  const cause = row ? [element('p', { class: 'faint' }, 'by ', code(row.text), ' ', placeOf(row))] : [];
  const data = (snapshot?.data ?? []).map((value, index) => {
    const isSlow = typeof value === 'object' && value?.missing === 'slow';
    return datum(state, index, (isSlow && lastWritten(scene, state, index, arrival?.at ?? 0)) || [wordsFor(value)]);
  });
  const timers = (snapshot ? timersOf(scene, snapshot) : []).map(timer);
  return element('div', { class: 'active' }, stateTitle(state.name, snapshot), ...data, ...timers, ...cause);
}

/**
 * The latest text of a datum whose `Debug` is resting, with its time.
 * @param {Scene} scene
 * @param {State} state
 * @param {number} index
 * @param {number} from
 * @returns {Words | undefined}
 */
function lastWritten(scene, state, index, from) {
  for (const { at, states } of samplesBetween(scene, from, scene.at)) {
    const value = states.find((it) => scene.machine.states[it.state] === state && !it.saved)?.data[index];
    if (typeof value === 'string')
      return [code(value), element('span', { class: 'old' }, ` ${asOf(at, scene.at)}: its Debug is slow`)];
  }
  return undefined;
}

/** @param {Scene} scene */
function savedStates(scene) {
  return (scene.sample?.states ?? [])
    .filter(({ saved }) => saved)
    .map((snapshot) => {
      const { states } = scene.machine;
      const [state, { place }] = [states[snapshot.state], snapshot];
      const owner = state.parent === null ? '' : ` in ${states[state.parent].name}`;
      const label =
        place === null ? state.name : `${place}. ${state.name} (${place === 1 ? 'newest' : 'older'}${owner})`;
      const lines = [stateTitle(label, snapshot), ...dataOf(state, snapshot), ...timersOf(scene, snapshot).map(timer)];
      return element('div', { class: place === null ? 'saved inner' : 'saved' }, ...lines);
    });
}

/**
 * On a move, what its guards and timers went by is gone. This shows the last that was recorded of it.
 * @param {Scene} scene
 */
function statesJustLeft(scene) {
  const { machine, instance, index, at, leaves } = scene;
  const before = instance.moves[index].at === at ? moveBefore(instance.moves, index) : undefined;
  const [sample] = before ? samplesBetween(scene, before.at, at - 1) : [];
  if (!sample) return [];
  const left = sample.states.filter((it) => !it.saved && !isActive(machine.states[it.state], leaves));
  const blocks = left
    .filter((it) => it.clock || it.data.length > 0)
    .map((snapshot) => {
      const state = machine.states[snapshot.state];
      return element('div', { class: 'left' }, stateTitle(state.name, snapshot), ...dataOf(state, snapshot));
    });
  return section(`Just left, ${asOf(sample.at, at)}`, blocks);
}

/**
 * @param {string} label
 * @param {StateSnapshot | undefined} snapshot
 */
function stateTitle(label, snapshot) {
  const clock = snapshot?.clock ? `${snapshot.clock[0].toFixed(2)} s, ${counted(snapshot.clock[1], 'tick')}` : '';
  return element('h3', {}, `${label} `, faint(clock));
}

/**
 * @param {State} state
 * @param {number} index
 * @param {Words} value
 */
const datum = (state, index, value) => paragraph(code(`${state.data[index]} = `), ...value);

/**
 * @param {State} state
 * @param {StateSnapshot} snapshot
 */
const dataOf = (state, { data }) => data.map((value, index) => datum(state, index, [wordsFor(value)]));

/** @param {ReturnType<typeof timersOf>[number]} timer */
const timer = ({ trigger, text, done }) =>
  paragraph(code(trigger), ` ${text}`, element('progress', { value: `${done}`, 'aria-label': trigger }));

/**
 * @param {Machine} machine
 * @param {KeptEvent} kept
 */
const keptEvent = (machine, { event, payload, deadline }) =>
  element('p', { class: 'kept' }, ...eventOf(machine, event, payload), ` ${deadlineOf(deadline)}`);
