// The machine's own SVG, lit up.

/** How long a row stays lit in the live view. */
const GLOW = SECOND;

class Diagram {
  host = byId('diagram');
  viewport = new Viewport();
  /** @type {string | undefined} */
  source;

  /**
   * @param {Scene | undefined} scene
   * @param {boolean} isLive
   */
  show(scene, isLive) {
    const { host, viewport } = this;
    if (!scene) {
      this.source = viewport.svg = undefined;
      const hint = 'A machine with #[fsm(inspect)] appears here once it is named, ticked or given an event.';
      show(host, [paragraph(faint(hint))]);
      return;
    }
    if (scene.machine.svg !== this.source) this.load(scene.machine.svg);
    host.querySelectorAll('.progress, .mark').forEach((mark) => mark.remove());
    for (const group of host.querySelectorAll('[data-state]')) lightState(group, scene);
    this.lightRows(scene, isLive);
    const [state] = [...changeAt(scene, scene.index).entered, ...leafStates(scene.machine, scene.leaves)];
    viewport.target = host.querySelector(`.active[data-state="${scene.machine.states.indexOf(state)}"]`) ?? undefined;
    viewport.update();
  }

  /**
   * @param {Scene} scene
   * @param {boolean} isLive
   */
  lightRows(scene, isLive) {
    const since = scene.status === 'known' ? scene.instance.moves[scene.index].at : Infinity;
    const last = scene.entries.findLast(({ kind, at }) => kind === 'fired' && since <= at && at <= scene.at);
    const fired = last?.kind === 'fired' && (!isLive || scene.at - last.at < GLOW) ? last.row : -1;
    const never = isPressed('never') ? neverFired(scene) : undefined;
    const isHook = (/** @type {number} */ row) => scene.machine.rows[row].isHook;
    for (const group of this.host.querySelectorAll('[data-rows]')) {
      const rows = (group.getAttribute('data-rows')?.match(/\d+/g) ?? []).map(Number);
      const missed = rows.filter((row) => never?.has(row)).length;
      group.classList.toggle('fired', !never && rows.includes(fired));
      group.classList.toggle('never', missed > 0 && missed === rows.length);
      group.classList.toggle('covered', never !== undefined && missed === 0 && !rows.every(isHook));
    }
  }

  /** @param {string} source */
  load(source) {
    const svg = new DOMParser().parseFromString(source, 'image/svg+xml').querySelector('svg') ?? undefined;
    this.source = source;
    this.host.replaceChildren(svg ?? '');
    Object.assign(this.viewport, { svg, target: undefined }).fit();
  }
}

/**
 * @param {Element} group
 * @param {Scene} scene
 */
function lightState(group, scene) {
  const index = Number(group.getAttribute('data-state'));
  const state = scene.machine.states[index];
  const snapshots = scene.sample?.states.filter((snapshot) => snapshot.state === index) ?? [];
  const isSaved = snapshots.some((snapshot) => snapshot.saved);
  group.classList.toggle('leaf', state.isLeaf);
  group.classList.toggle('active', isActive(state, scene.leaves));
  group.classList.toggle('saved', isSaved);
  const measure = (/** @type {string} */ name) => Number(group.firstElementChild?.getAttribute(name));
  const [left, top, width, height] = ['x', 'y', 'width', 'height'].map(measure);
  if (isSaved) group.append(element('text', { class: 'mark', x: `${left + width}`, y: `${top - 3}` }, 'saved'));
  const timers = snapshots.filter((snapshot) => !snapshot.saved).flatMap((snapshot) => timersOf(scene, snapshot));
  timers.forEach(({ done }, place) => {
    const bar = { x: `${left + 5}`, y: `${top + height - 6 - place * 4}`, width: `${(width - 10) * done}` };
    group.append(element('rect', { class: 'progress', height: '3', ...bar }));
  });
}
