// A walk through the graph that the compiler has worked out. This knows no rule of any machine.

/**
 * @typedef {[button: number | null, passage: number, to: number]} Way
 * @typedef {[view: number, prompt: number | null, ways: Way[] | null]} Point
 * @typedef {{ active: number[], saved: number[], kept: string[] }} View
 * @typedef {{ question: string, code: string, row: number | null }} Question
 * @typedef {{ kind: string, text: string }} Button
 * @typedef {{ kind: string, words: string, code: string, row: number | null }} Line
 * @typedef {{
 *   states: { name: string, isLeaf: boolean }[], points: Point[], views: View[], prompts: Question[],
 *   buttons: Button[], lines: Line[], passages: number[][],
 * }} Graph
 * @typedef {{ button?: Button, question?: Question, lines: Line[], to: number }} Step
 */

class Walk {
  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    /** The first is the start, and each other one is a click. */
    this.steps = [this.stepAlong([null, -1, 0])];
  }

  get last() {
    return this.steps[this.steps.length - 1];
  }

  get view() {
    return this.graph.views[this.graph.points[this.last.to][0]];
  }

  get question() {
    const prompt = this.graph.points[this.last.to][1];
    return prompt === null ? undefined : this.graph.prompts[prompt];
  }

  /** Where each button would lead. Nothing if the graph ends here. */
  get options() {
    return this.graph.points[this.last.to][2]?.map((way) => ({ ...this.stepAlong(way), question: this.question }));
  }

  /**
   * Goes on as far as the reader has no choice.
   * @param {Way} way
   * @returns {Step}
   */
  stepAlong([button, passage, to]) {
    const { buttons, lines, passages, points } = this.graph;
    const here = (passages[passage] ?? []).map((line) => lines[line]);
    const next = points[to][2]?.[0];
    const rest = next?.[0] === null ? this.stepAlong(next) : { lines: [], to };
    return { button: button === null ? undefined : buttons[button], lines: [...here, ...rest.lines], to: rest.to };
  }

  /**
   * Says whether there is such a button.
   * @param {string} text
   */
  click(text) {
    const step = this.options?.find(({ button }) => button?.text === text);
    if (step) this.steps.push(step);
    return step !== undefined;
  }

  /** @param {number} clicks How many to keep. */
  keep(clicks) {
    this.steps.length = Math.max(clicks, 0) + 1;
  }

  /** By the texts of its buttons, so that a link outlasts changes to the table that do not touch the run. */
  get fragment() {
    const clicks = this.steps.slice(1).map(({ button }) => ['s', button?.text ?? '']);
    return `#${new URLSearchParams(clicks)}`;
  }

  /**
   * Gives the first click that does not fit, if there is one.
   * @param {string} fragment
   */
  replay(fragment) {
    this.keep(0);
    return new URLSearchParams(fragment.slice(1)).getAll('s').find((text) => !this.click(text));
  }
}
