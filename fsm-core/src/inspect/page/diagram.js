// The machine's own SVG, lit up, with panning and zooming.

/** How long a row stays lit in the live view, in microseconds. */
const GLOW = 1_000_000;
/** Pictures are laid out tall, and the pane is wide. Below this scale, showing all of one makes it unreadable. */
const READABLE_SCALE = 0.75;
/** The pixels that are kept in view around the state that is followed. */
const MARGIN = 24;

class Diagram {
  host = byId('diagram');
  /** @type {Machine | undefined} */
  machine;
  /** @type {SVGSVGElement | undefined} */
  svg;
  /** Whether the view still moves by itself, which any pan, zoom or fit ends but those of `follow`. */
  isFollowing = false;

  constructor() {
    const { host } = this;
    host.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, event.clientX, event.clientY);
    });
    host.addEventListener('pointerdown', (event) => host.setPointerCapture(event.pointerId));
    host.addEventListener('pointermove', (event) => {
      if (host.hasPointerCapture(event.pointerId)) this.pan(-event.movementX, -event.movementY);
    });
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.pan(-40, 0),
      ArrowRight: () => this.pan(40, 0),
      ArrowUp: () => this.pan(0, -40),
      ArrowDown: () => this.pan(0, 40),
      '+': () => this.zoom(1.3),
      '=': () => this.zoom(1.3),
      '-': () => this.zoom(1 / 1.3),
      0: () => this.fit(),
    };
    host.addEventListener('keydown', (event) => event.ctrlKey || event.metaKey || keys[event.key]?.());
    byId('zoom-in').addEventListener('click', keys['+']);
    byId('zoom-out').addEventListener('click', keys['-']);
    byId('zoom-fit').addEventListener('click', keys[0]);
  }

  /**
   * @param {Scene | undefined} scene
   * @param {boolean} isLive
   */
  show(scene, isLive) {
    if (!scene) {
      this.machine = this.svg = undefined;
      const hint = 'A machine with #[fsm(inspect)] appears here once it is named, ticked or given an event.';
      this.host.replaceChildren(element('p', {}, faint(hint)));
      return;
    }
    if (scene.machine !== this.machine) this.load(scene.machine);
    this.host.querySelectorAll('.progress, .mark').forEach((mark) => mark.remove());
    for (const group of this.host.querySelectorAll('[data-state]')) lightState(group, scene);
    const fired = scene.track.entries.findLast((entry, index) => index <= scene.index && entry.kind === 'fired');
    const row = fired?.kind === 'fired' && (!isLive || scene.at - fired.at < GLOW) ? `${fired.row}` : 'none';
    for (const group of this.host.querySelectorAll('[data-rows]')) {
      group.classList.toggle('fired', group.getAttribute('data-rows')?.split(' ').includes(row));
    }
    if (this.isFollowing) this.follow();
  }

  /** Zooms in if the text is too small, and then pans as little as brings the first active state into view. */
  follow() {
    const scale = this.svg?.getScreenCTM()?.a ?? 1;
    if (scale < READABLE_SCALE) this.zoom(READABLE_SCALE / scale);
    const state = this.host.querySelector('.active.leaf')?.getBoundingClientRect();
    const pane = this.host.getBoundingClientRect();
    const needed = (/** @type {'left' | 'top'} */ start, /** @type {'right' | 'bottom'} */ end) =>
      state ? Math.min(Math.max(state[end] + MARGIN - pane[end], 0), state[start] - MARGIN - pane[start]) : 0;
    this.pan(needed('left', 'right'), needed('top', 'bottom'));
    this.isFollowing = true;
  }

  /** @param {Machine} machine */
  load(machine) {
    this.machine = machine;
    this.svg = new DOMParser().parseFromString(machine.svg, 'image/svg+xml').querySelector('svg') ?? undefined;
    this.host.replaceChildren(this.svg ?? '');
    this.fit();
    this.isFollowing = true;
  }

  /** Shows all of it, without blowing up a small one. */
  fit() {
    this.isFollowing = false;
    if (!this.svg) return;
    const [width, height] = ['width', 'height'].map((name) => Number(this.svg?.getAttribute(name)));
    const [shownWidth, shownHeight] = [Math.max(width, this.host.clientWidth / 1.4), height];
    this.svg.setAttribute('viewBox', `${(width - shownWidth) / 2} 0 ${shownWidth} ${shownHeight}`);
  }

  /**
   * @param {number} x In pixels of the screen.
   * @param {number} y
   */
  pan(x, y) {
    this.isFollowing = false;
    const [box, scale] = [this.svg?.viewBox.baseVal, this.svg?.getScreenCTM()?.a];
    if (box && scale) Object.assign(box, { x: box.x + x / scale, y: box.y + y / scale });
  }

  /**
   * Keeps a point of the screen where it is: by default, the middle.
   * @param {number} factor
   * @param {number} [x]
   * @param {number} [y]
   */
  zoom(factor, x, y) {
    this.isFollowing = false;
    const [box, toScreen] = [this.svg?.viewBox.baseVal, this.svg?.getScreenCTM()];
    if (!box || !toScreen || (factor > 1 ? toScreen.a > 8 : toScreen.a < 0.05)) return;
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const fixed = x === undefined ? middle : new DOMPoint(x, y).matrixTransform(toScreen.inverse());
    Object.assign(box, {
      x: fixed.x - (fixed.x - box.x) / factor,
      y: fixed.y - (fixed.y - box.y) / factor,
      width: box.width / factor,
      height: box.height / factor,
    });
  }
}

/**
 * @param {Element} group
 * @param {Scene} scene
 */
function lightState(group, scene) {
  const index = Number(group.getAttribute('data-state'));
  const state = scene.machine.states[index];
  const snapshots = scene.states?.filter((snapshot) => snapshot.state === index) ?? [];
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
