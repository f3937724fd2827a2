// Records, in words. Nothing is guessed: what the game has not recorded is said to be so.

/** @type {Record<Reason, string>} */
const REASONS = {
  no_row: 'no row takes it here',
  guard: 'a guard, pattern or attempt did not hold',
  stack_full: 'the stack is full',
  stack_empty: 'nothing is saved to pop',
  finished: 'the machine has finished',
  reject: 'a row rejects it',
  queue_full: 'there is no room to defer it',
};

/** @type {Record<Fate, string>} */
const FATES = {
  deferred: 'was deferred',
  expired: 'has expired before a row took it',
  replaced: 'was deferred, and a newer one has replaced it',
  dropped: 'was deferred, and is dropped since no row takes it',
};

/** @type {Record<Clause, string>} */
const CLAUSES = {
  attempt: 'Error in the attempt of',
  scrutinee: 'Error in the match of',
  action: 'Error in the action of',
  reject: 'Error from',
};

const HAPPENINGS = {
  cleared: 'The deferred events were cleared',
  jumped: 'Moved by force or back',
  restarted: 'Restarted',
  ended: 'Stopped or dropped',
  gone: 'Stopped or dropped by now; when is not recorded',
};

/** @type {Record<Exclude<Whereabouts['status'], 'known'>, string>} */
const STATUSES = {
  absent: 'not seen yet',
  unseen: 'not seen since the inspector started',
  unrecorded: 'not recorded',
  ended: 'ended',
};

/**
 * The part, the end of the path and the line, with the whole path as a tooltip.
 * @param {Row} row
 */
function placeOf({ file, line, part }) {
  const place = `${file.split(/[\\/]/).slice(-3).join('/')}:${line}`;
  return element('span', { class: 'faint place', title: file }, part ? `part ${part}, ${place}` : place);
}

/**
 * @param {Scene} scene
 * @param {Entry} entry
 * @returns {Words}
 */
function summaryOf({ machine, instance }, entry) {
  const { status, leaves } = whereabouts(instance, entry.at);
  const states = status === 'known' ? ` in ${leafNames(machine, leaves)}` : '';
  const times = entry.topic && entry.times > 1 ? `, ${entry.times} times within ${seconds(entry.lasted)}` : '';
  switch (entry.kind) {
    case 'fired':
      return [code(machine.rows[entry.row].text), times];
    case 'rejected': {
      const verdict = `${entry.raised ? ' (raised)' : ''} was rejected${states}${times}: ${REASONS[entry.reason]}`;
      return [...eventOf(machine, entry.event, entry.payload), verdict];
    }
    case 'kept':
      return [...eventOf(machine, entry.event, entry.payload), ` ${FATES[entry.fate]}${states && `,${states}`}`];
    case 'declined':
      return ['The attempt of ', code(machine.rows[entry.row].text), ` did not pass${times}`];
    case 'failed':
      return [`${CLAUSES[entry.clause]} `, code(machine.rows[entry.row].text), times];
    case 'seen':
      return [entry.number === 0 ? `First seen${states}` : `Found${states}; how it came there is not recorded`];
    default:
      return [HAPPENINGS[entry.kind]];
  }
}

/**
 * The lines under a record's summary.
 * @param {Scene} scene
 * @param {Entry} entry
 * @returns {Words[]}
 */
function causesOf(scene, entry) {
  const { machine } = scene;
  const tried = (entry.tried ?? []).map(([index, outcome]) => {
    const row = machine.rows[index];
    return [...outcomeOf(row, outcome), ' ', placeOf(row)];
  });
  switch (entry.kind) {
    case 'fired':
      return [...triggerOf(machine, entry), ...tried, ...(entry.topic ? [] : staysEndedBy(scene, entry))];
    case 'rejected':
      if (!entry.tried) return [[faint('Its payload and the rows that were tried are not recorded.')]];
      return entry.reason === 'no_row' && tried.length === 0 ? [[sourcesOf(machine, entry.event)]] : tried;
    case 'kept': {
      const kept = entry.fate === 'deferred' ? entry.kept?.at(-1) : undefined;
      return [...tried, ...(kept ? [[deadlineOf(kept.deadline)]] : [])];
    }
    case 'declined':
      return triggerOf(machine, entry);
    case 'failed':
      return [[entry.error === undefined ? faint('The error is not recorded.') : wordsFor(entry.error)]];
    default:
      return [];
  }
}

/**
 * The event that a row was tried for, where the row's text does not tell all of it.
 * @param {Machine} machine
 * @param {{row: number, event: number | null, payload?: Payload}} entry
 * @returns {Words[]}
 */
function triggerOf(machine, { row, event, payload }) {
  const isTelling = event !== null && (payload || machine.rows[row].events.length > 1);
  return isTelling ? [['on ', ...eventOf(machine, event, payload)]] : [];
}

/**
 * @param {Row} row
 * @param {Outcome} outcome
 * @returns {Words}
 */
function outcomeOf(row, outcome) {
  const [payload, guard] = [
    ['the payload does not fit ', code(row.trigger)],
    [code(row.guard ?? ''), ' is false'],
  ];
  return {
    excepted: [code(row.text), ' excepts an active state'],
    stack: [row.target === 'pop' ? REASONS.stack_empty : REASONS.stack_full],
    payload,
    guard,
    payload_or_guard: [...payload, ', or ', ...guard],
    attempt: [code(row.attempt ?? ''), ' did not pass'],
    matched: ['by ', code(row.text)],
  }[outcome];
}

/**
 * @param {Machine} machine
 * @param {number} event
 */
function sourcesOf({ rows, events, states }, event) {
  const sources = new Set(rows.filter((row) => row.events.includes(events[event])).flatMap((row) => row.sources));
  return sources.size > 0
    ? `It has rows from ${[...sources].map((it) => states[it].name).join(', ')}.`
    : 'No row uses it.';
}

/**
 * How long each leaf that a move has left was active.
 * @param {Scene} scene
 * @param {Move} move
 * @returns {Words[]}
 */
function staysEndedBy(scene, move) {
  const index = indexAt(scene.instance.moves, move.at);
  return changeAt(scene, index).left.flatMap((state) => {
    const arrival = arrivalOf(scene.instance.moves, index - 1, state);
    return arrival && arrival.kind !== 'seen'
      ? [[faint(`after ${seconds(move.at - arrival.at)} in ${state.name}`)]]
      : [];
  });
}
