// Records and timers, in words.

/** @type {Record<Reason, string>} */
const REASONS = {
  no_row: 'no row takes it here',
  guard: 'a guard or pattern did not hold',
  stack_full: 'the stack is full',
  stack_empty: 'nothing is saved to pop',
  finished: 'the machine has finished',
  reject: 'a row rejects it',
  queue_full: 'there is no room to defer it',
};

/** @type {Record<Fate, string>} */
const FATES = {
  deferred: 'was deferred',
  expired: 'was deferred, and has expired',
  replaced: 'was deferred, and a newer one has replaced it',
  dropped: 'was deferred, and is dropped since no row takes it',
};

const HAPPENINGS = {
  seen: 'First seen',
  jumped: 'Moved by force or back',
  restarted: 'Restarted',
  ended: 'Stopped or dropped',
};

/**
 * The end of the path and the line, with the whole path as a tooltip.
 * @param {Row} row
 */
const placeOf = ({ file, line }) =>
  element('span', { class: 'faint', title: file }, `${file.split(/[\\/]/).slice(-3).join('/')}:${line}`);

/**
 * @param {Machine} machine
 * @param {Entry} entry
 */
function summaryOf(machine, entry) {
  if (entry.kind === 'fired') return code(machine.rows[entry.row].text);
  if (entry.kind === 'kept') return `${machine.events[entry.event]} ${FATES[entry.fate]}`;
  if (entry.kind !== 'rejected') return HAPPENINGS[entry.kind];
  const event = `${machine.events[entry.event]}${entry.raised ? ' (raised)' : ''}`;
  const times = entry.times > 1 ? `, ${entry.times} times` : '';
  return `${event} was rejected in ${leafNames(machine, entry.leaves)}${times}: ${REASONS[entry.reason]}`;
}

/**
 * Why each row for a rejected event did not match. Nothing matched, so every row from an active
 * state was tried, and the game need not say which.
 * @param {Machine} machine
 * @param {Entry & Rejection} entry
 * @returns {(Node | string)[][]}
 */
function causesOf(machine, { event, reason, leaves }) {
  const stateOf = (/** @type {number} */ index) => machine.states[index];
  const rows = machine.rows.filter((row) => row.events.includes(machine.events[event]));
  const fromHere = rows.filter((row) => row.sources.some((source) => isActive(stateOf(source), leaves)));
  // For the last two a row has matched, and the page cannot tell which.
  if (reason === 'finished' || reason === 'reject' || reason === 'queue_full') return [];
  if (fromHere.length === 0) {
    const sources = new Set(rows.flatMap((row) => row.sources).map((source) => stateOf(source).name));
    return [[sources.size > 0 ? `It has rows from ${[...sources].join(', ')}.` : 'No row uses it.']];
  }
  const exceptionOf = (/** @type {Row} */ row) => row.excepted.map(stateOf).find((state) => isActive(state, leaves));
  const firstTried = fromHere.find((row) => !exceptionOf(row));
  return fromHere.map((row) => {
    const exception = exceptionOf(row);
    const knownReason = row === firstTried ? reason : undefined;
    const cause = exception ? [`not while in ${exception.name}`] : missesOf(row, knownReason);
    return [placeOf(row), ' ', ...cause];
  });
}

/**
 * The ways in which `row` can have missed. `reason` is known only for the first row that was tried.
 * @param {Row} row
 * @param {Reason | undefined} reason
 */
function missesOf(row, reason) {
  if (reason && reason !== 'guard') return [REASONS[reason]];
  const onlyBinds = /^[^({]*([({] ?[a-z_][\w\s,.]*[)}])?$/.test(row.trigger) && !/\b(true|false)\b/.test(row.trigger);
  const misses = [
    !reason && row.target === 'pop' && [REASONS.stack_empty],
    !reason && row.target?.startsWith('push ') && [REASONS.stack_full],
    (!onlyBinds || (reason && !row.guard && !row.attempt)) && ['the payload does not fit ', code(row.trigger)],
    row.guard && [code(row.guard), ' is false'],
    row.attempt && [code(row.attempt), ' did not pass'],
  ].filter(Array.isArray);
  return misses.flatMap((miss, place) => (place > 0 ? [', or ', ...miss] : miss));
}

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
    const text = inTicks ? `in ${left} ticks` : `in ${amountOf(left).toFixed(2)} s`;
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
  const arrival = arrivalOf(scene, scene.machine.states[state]);
  const atFirst = arrival?.states?.find((it) => it.state === state)?.timers[timer];
  return typeof atFirst === 'object' ? (Object.values(atFirst)[0].left ?? left) : left;
}
