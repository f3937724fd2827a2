// Which part of the diagram is in its pane.

/** Text is 12 px, and Fit never makes it smaller than 10. */
const READABLE_SCALE = 0.85;
const LARGEST_FIT = 1.4;
/** The pixels that are kept in view around the state that is followed. */
const MARGIN = 48;

class Viewport {
  host = byId('diagram');
  /** @type {SVGSVGElement | undefined} */
  svg;
  /**
   * The state to keep in view.
   * @type {Element | undefined}
   */
  target;
  /** The point of the picture in the middle of the pane. */
  middle = { x: 0, y: 0 };
  scale = 1;
  /**
   * The least scale of a fit that still holds, and so is made again when the pane changes.
   * @type {number | undefined}
   */
  fitted;

  constructor() {
    const { host } = this;
    host.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.zoomAt(event.deltaY < 0 ? 1.15 : 1 / 1.15, event.clientX, event.clientY);
    });
    host.addEventListener('pointerdown', (event) => host.setPointerCapture(event.pointerId));
    host.addEventListener('pointermove', ({ pointerId, movementX, movementY }) => {
      if (host.hasPointerCapture(pointerId) && (movementX || movementY)) this.pan(-movementX, -movementY);
    });
    /** @type {Record<string, [number, number]>} */
    const arrows = { ArrowLeft: [-40, 0], ArrowRight: [40, 0], ArrowUp: [0, -40], ArrowDown: [0, 40] };
    host.addEventListener('keydown', (event) => arrows[event.key] && this.pan(...arrows[event.key]));
    byId('zoom-in').addEventListener('click', () => this.zoom(1.3));
    byId('zoom-out').addEventListener('click', () => this.zoom(1 / 1.3));
    byId('zoom-fit').addEventListener('click', () => this.fit());
    byId('zoom-all').addEventListener('click', () => this.fit(0));
    byId('follow').addEventListener('click', () => {
      setPressed('follow', !isPressed('follow'));
      this.update();
    });
    new ResizeObserver(() => this.update()).observe(host);
  }

  /** Shows as much as it can at a scale of `least` or more, and follows the active state through the rest. */
  fit(least = READABLE_SCALE) {
    this.fitted = least;
    this.middle = { x: 0, y: 0 };
    setPressed('follow', true);
    this.update();
  }

  /**
   * @param {number} x In pixels of the screen.
   * @param {number} y
   */
  pan(x, y) {
    this.fitted = undefined;
    this.middle = { x: this.middle.x + x / this.scale, y: this.middle.y + y / this.scale };
    setPressed('follow', false);
    this.update();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.fitted = undefined;
    this.scale = Math.min(Math.max(this.scale * factor, 0.05), 8);
    this.update();
  }

  /**
   * Keeps a point of the screen where it is.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoomAt(factor, x, y) {
    const [pane, before] = [this.host.getBoundingClientRect(), this.scale];
    setPressed('follow', false);
    this.zoom(factor);
    const grown = this.scale / before - 1;
    this.pan((x - pane.x - pane.width / 2) * grown, (y - pane.y - pane.height / 2) * grown);
  }

  update() {
    const { svg, host, middle } = this;
    if (!svg || host.clientWidth * host.clientHeight === 0) return;
    const [width, height] = ['width', 'height'].map((name) => Number(svg.getAttribute(name)));
    if (this.fitted !== undefined) {
      const whole = Math.min(host.clientWidth / width, host.clientHeight / height, LARGEST_FIT);
      this.scale = Math.max(whole, this.fitted);
    }
    const [across, down] = [host.clientWidth / this.scale, host.clientHeight / this.scale];
    const apply = () => {
      if (this.fitted !== undefined) {
        Object.assign(middle, { x: inside(middle.x, across, width), y: inside(middle.y, down, height) });
      }
      svg.setAttribute('viewBox', `${middle.x - across / 2} ${middle.y - down / 2} ${across} ${down}`);
    };
    apply();
    if (!this.target || !isPressed('follow')) return;
    // It moves as little as brings the state into view.
    const [state, pane] = [this.target, host].map((it) => it.getBoundingClientRect());
    const needed = (/** @type {'left' | 'top'} */ start, /** @type {'right' | 'bottom'} */ end) =>
      Math.min(Math.max(state[end] + MARGIN - pane[end], 0), state[start] - MARGIN - pane[start]) / this.scale;
    Object.assign(middle, { x: middle.x + needed('left', 'right'), y: middle.y + needed('top', 'bottom') });
    apply();
  }
}

/**
 * The nearest middle at which a view of this length shows nothing beside the picture, or as much on each side.
 * @param {number} middle
 * @param {number} view
 * @param {number} picture
 */
const inside = (middle, view, picture) =>
  view >= picture ? picture / 2 : Math.min(Math.max(middle, view / 2), picture - view / 2);
