// Data, payloads, timers and deadlines, in words.

/** @type {Record<Lack, string>} */
const LACKS = {
  withheld: 'hidden by no_inspect',
  unasked: 'not recorded before a page was opened',
  slow: 'not recorded: its Debug is slow',
  panicked: 'not recorded: its Debug panicked',
};

/** @param {Value} value */
function wordsFor(value) {
  if (typeof value === 'string') return code(value);
  return faint(value === null ? 'not Debug' : LACKS[value.missing]);
}

/**
 * An event as Rust writes it.
 * @param {Machine} machine
 * @param {number} event
 * @param {Payload | undefined} payload
 * @returns {Words}
 */
function eventOf(machine, event, payload = []) {
  if (payload.length === 0) return [code(machine.events[event])];
  const isNamed = payload[0][0] !== '0';
  const fields = payload.flatMap(([label, value], place) => [
    code(`${place > 0 ? ', ' : ''}${isNamed ? `${label}: ` : ''}`),
    wordsFor(value),
  ]);
  return [code(machine.events[event] + (isNamed ? ' { ' : '(')), ...fields, code(isNamed ? ' }' : ')')];
}

/** @param {Deadline | null} deadline */
function deadlineOf(deadline) {
  if (!deadline) return 'no deadline';
  const left = deadline.inTicks ? counted(deadline.left, 'tick') : `${deadline.left.toFixed(3)} s`;
  return deadline.standsStill ? `${left} left, which stand still` : `expires in ${left}`;
}

/**
 * Says how old values are.
 * @param {number} recorded
 * @param {number} shown
 */
const asOf = (recorded, shown) =>
  `as of ${seconds(recorded)}${shown - recorded >= SECOND / 1000 ? `, ${seconds(shown - recorded)} earlier` : ''}`;

/** @param {Duration | number} amount */
const amountOf = (amount) => (typeof amount === 'number' ? amount : amount.secs + amount.nanos / 1e9);

/**
 * @param {Scene} scene
 * @param {StateSnapshot} snapshot
 * @returns {{trigger: string, text: string, done: number}[]} `done` is from 0 to 1.
 */
function timersOf(scene, snapshot) {
  const state = scene.machine.states[snapshot.state];
  return state.timers.map(({ trigger, length }, index) => {
    const sent = snapshot.timers[index];
    const progress = typeof sent === 'object' && 'passed' in sent ? 'unstarted' : sent;
    if (typeof progress === 'string') {
      const text = {
        spent: 'has fired',
        waiting: 'waits for a row to match',
        overdue: 'is tried at the next tick',
        unstarted: 'starts at the next tick',
      };
      return { trigger, text: text[progress], done: progress === 'unstarted' ? 0 : 1 };
    }
    const [{ left, period }] = Object.values(progress);
    const inTicks = typeof left === 'number';
    const whole = amountOf(period ?? length ?? lengthFromExpression(scene, snapshot, index, left));
    const text = inTicks ? `in ${counted(left, 'tick')}` : `in ${amountOf(left).toFixed(2)} s`;
    return { trigger, text, done: whole > 0 ? Math.max(0, 1 - amountOf(left) / whole) : 1 };
  });
}

/**
 * What was left of an `after` when its state was entered.
 * @param {Scene} scene
 * @param {StateSnapshot} snapshot
 * @param {number} timer
 * @param {Duration | number} left
 */
function lengthFromExpression(scene, { state, clock }, timer, left) {
  if (clock) return amountOf(left) + clock[typeof left === 'number' ? 1 : 0];
  const arrival = arrivalOf(scene.instance.moves, scene.index, scene.machine.states[state]);
  const atFirst = arrival?.states?.find((it) => it.state === state && !it.saved)?.timers[timer];
  return typeof atFirst === 'object' ? (Object.values(atFirst)[0].left ?? left) : left;
}
