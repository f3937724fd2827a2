// The active states with their clocks, timers and data, and the stack.

/** @param {Scene | undefined} scene */
function showDetails(scene) {
  show(byId('details'), scene ? detailsOf(scene) : []);
}

/** @param {Scene} scene */
function detailsOf(scene) {
  const { machine, track, leaves, states, index } = scene;
  const heading = element('h2', {}, titleOf(machine, track.instance));
  if (leaves.length === 0) {
    return [heading, element('p', {}, index < 0 ? 'Nothing is recorded of this moment.' : 'It has ended.')];
  }
  const active = machine.states.flatMap((state, place) => {
    const snapshot = states?.find((it) => it.state === place && !it.saved);
    const isWorthShowing = state.isLeaf || (snapshot && state.data.length + state.timers.length > 0);
    return isActive(state, leaves) && isWorthShowing ? [stateDetails(scene, state, snapshot)] : [];
  });
  const saved = (states ?? []).filter((it) => it.saved).map((it) => stateDetails(scene, machine.states[it.state], it));
  const note = 'Clocks, data and the stack are recorded from when an instance is named or opened here.';
  return [
    heading,
    ...active,
    ...(saved.length > 0 ? [element('h2', {}, 'Saved on the stack'), ...saved] : []),
    ...(states ? [] : [element('p', {}, faint(note))]),
  ];
}

/**
 * @param {Scene} scene
 * @param {State} state
 * @param {StateSnapshot | undefined} snapshot
 */
function stateDetails(scene, state, snapshot) {
  const clock = snapshot?.clock ? `${snapshot.clock[0].toFixed(2)} s, ${snapshot.clock[1]} ticks` : '';
  const data = (snapshot?.data ?? []).map((value, index) =>
    element('p', {}, code(`${state.data[index]} = `), value === null ? faint('not Debug') : code(value)),
  );
  const timers = (snapshot ? timersOf(scene, snapshot) : []).map(({ trigger, text, done }) =>
    element('p', {}, code(trigger), ` ${text}`, element('progress', { value: `${done}`, 'aria-label': trigger })),
  );
  const arrival = state.isLeaf && !snapshot?.saved ? arrivalOf(scene, state) : undefined;
  const row = arrival?.kind === 'fired' ? scene.machine.rows[arrival.row] : undefined;
  const cause = row ? [element('p', { class: 'faint' }, 'by ', code(row.text), ', ', placeOf(row))] : [];
  const title = element('h3', {}, state.name, faint(clock));
  return element('div', { class: snapshot?.saved ? 'saved' : 'active' }, title, ...data, ...timers, ...cause);
}
