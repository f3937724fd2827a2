// A lane for each region, lanes for what moved nothing, and the slider.

/** What an arrow key moves the slider by. */
const SLIDER_STEP = SECOND / 100;
/** Marks that are closer than this part of a lane are drawn as one. */
const FINEST = 0.002;

/**
 * The moments at the timeline's edges. It moves back by whole pages, so it stands still under a drag.
 * @param {Moment} moment
 */
function windowOf({ at, recording: { now } }) {
  const span = Number(inputById('span').value) * SECOND;
  const to = now - Math.floor((now - at) / span) * span;
  return { from: to - span, to };
}

/**
 * @param {Moment} moment
 * @param {Scene | undefined} scene
 */
function showTimeline({ at, recording }, scene) {
  show(byId('lanes'), scene ? lanesOf(scene) : []);
  byId('moment').textContent = seconds(at);
  const first = Math.min(scene?.entries[0]?.at ?? 0, at);
  const [min, max, value] = [first, recording.now, at].map((moment) => `${Math.ceil(moment / SLIDER_STEP)}`);
  Object.assign(inputById('scrub'), { min, max, value, ariaValueText: seconds(at) });
}

/** @param {Scene} scene */
function lanesOf(scene) {
  const { from, to } = windowOf(scene);
  const share = (/** @type {number} */ moment) => (Math.min(Math.max(moment, from), to) - from) / (to - from);
  /** @type {(kind: string, start: number, end: number, title?: string, hue?: number) => Element} */
  const bar = (kind, start, end, title = '', hue = 0) => {
    const style = `left:${100 * share(start)}%;width:${100 * (share(end) - share(start))}%;--hue:${hue}`;
    return element('div', { class: kind, style, title }, title);
  };
  /** @type {(name: string, bars: Element[]) => Element[]} */
  const lane = (name, bars) => [
    faint(name),
    element('div', { class: 'lane' }, ...bars, bar('cursor', scene.at, scene.at)),
  ];
  const gap = (/** @type {number} */ start, /** @type {number} */ end) => bar('stay gap', start, end, 'not recorded');

  const regions = laneNames(scene.machine).flatMap((name, index) => {
    const stays = staysIn(scene, index).filter(({ start, end }) => share(end) - share(start) > FINEST / 2);
    return lane(
      name,
      stays.map(({ state, start, end }) =>
        state ? bar('stay', start, end, state.name, state.leaves[0] * 137) : gap(start, end),
      ),
    );
  });
  /** @type {(name: string, topic: Topic) => Element[]} */
  const marks = (name, topic) => {
    const notes = scene.instance.track?.notes[topic] ?? [];
    if (notes.length === 0) return [];
    const seen = notes.filter(({ at, lasted }) => from <= at + lasted && at <= to);
    const apart = new Map(seen.map((note) => [Math.round(share(note.at) / FINEST), note]));
    const bars = [...apart.values()].map(({ at, lasted }) => bar(`note ${topic}`, at, at + lasted));
    const hasGap = notes[0].number > 0 && notes[0].at > from;
    return lane(name, [...(hasGap ? [gap(scene.instance.born, notes[0].at)] : []), ...bars]);
  };
  return [...regions, ...marks('Rejected', 'rejections'), ...marks('Deferred', 'kept'), ...marks('Errors', 'errors')];
}

/**
 * Each lane is named after the innermost regions that use it.
 * @param {Machine} machine
 */
function laneNames({ name, states }) {
  const regions = states.filter((it) => it.parent !== null && states[it.parent].isParallel && !it.isParallel);
  const count = Math.max(...states.map((state) => state.lane)) + 1;
  const namesIn = (/** @type {number} */ lane) => regions.filter((it) => it.lane === lane).map((it) => it.name);
  return Array.from({ length: count }, (_, lane) => namesIn(lane).join(', ') || name);
}

/**
 * What was active in a lane, and when. A stay without a state is not recorded.
 * @param {Scene} scene
 * @param {number} lane
 */
function staysIn({ machine, instance: { moves, born }, recording: { now } }, lane) {
  const leaves = new Map(machine.states.filter((it) => it.isLeaf && it.lane === lane).map((it) => [it.leaves[0], it]));
  /** @type {{state?: State, start: number, end: number}[]} */
  const stays = born === 0 || moves[0]?.number > 0 ? [{ start: born, end: moves[0]?.at ?? now }] : [];
  moves.forEach(({ at, until, leaves: active }, index) => {
    const next = moves[index + 1]?.at ?? now;
    const [state, last] = [active.map((leaf) => leaves.get(leaf)).find(Boolean), stays.at(-1)];
    if (state && last?.state === state && last.end === at) last.end = until ?? next;
    else if (state) stays.push({ state, start: at, end: until ?? next });
    if (until !== undefined) stays.push({ start: until, end: next });
  });
  return stays;
}
