// Only the type checker reads this file. `reports.rs` and the files that it names write these shapes.
// A moment is in nanoseconds since the inspector started.

/**
 * @typedef {object} State
 * @property {string} name
 * @property {number | null} parent
 * @property {[number, number]} leaves The range of the leaves under it.
 * @property {number} lane
 * @property {boolean} isLeaf
 * @property {boolean} isParallel
 * @property {string[]} data
 * @property {{trigger: string, length: number | null}[]} timers
 *
 * @typedef {object} Row
 * @property {string} text
 * @property {string} trigger
 * @property {string | null} guard
 * @property {string | null} attempt
 * @property {string | null} target
 * @property {boolean} isHook
 * @property {string | null} part
 * @property {string} file
 * @property {number} line
 * @property {number[]} sources
 * @property {number[]} excepted
 * @property {string[]} events
 *
 * @typedef {{name: string, svg: string, states: State[], events: string[], rows: Row[]}} Machine
 *
 * @typedef {{secs: number, nanos: number}} Duration
 * @typedef {{left: Duration | number, period?: Duration | number}} Countdown
 * @typedef {'spent' | 'waiting' | 'overdue' | 'unstarted' | Record<string, Countdown>} Progress
 *
 * @typedef {'withheld' | 'unasked' | 'slow' | 'panicked'} Lack
 * @typedef {string | null | {missing: Lack}} Value It is null if it is not `Debug`.
 * @typedef {[string, Value][]} Payload Each field's name or number, and its value.
 *
 * @typedef {object} StateSnapshot
 * @property {number} state
 * @property {boolean} saved
 * @property {number | null} place On its parent's stack. 1 is the newest.
 * @property {[number, number] | null} clock Seconds and ticks.
 * @property {Progress[]} timers
 * @property {Value[]} data
 *
 * @typedef {{left: number, inTicks: boolean, standsStill: boolean}} Deadline
 * @typedef {{event: number, payload: Payload, deadline: Deadline | null}} KeptEvent
 * @typedef {{at: number, states: StateSnapshot[], kept: KeptEvent[]}} Sample
 *
 * @typedef {'no_row' | 'guard' | 'stack_full' | 'stack_empty' | 'finished' | 'reject' | 'queue_full'} Reason
 * @typedef {'deferred' | 'expired' | 'replaced' | 'dropped'} Fate
 * @typedef {'attempt' | 'scrutinee' | 'action' | 'reject'} Clause
 * @typedef {'excepted' | 'stack' | 'payload' | 'guard' | 'payload_or_guard' | 'attempt' | 'matched'} Outcome
 * @typedef {'stays' | 'rejections' | 'attempts' | 'kept' | 'errors'} Topic
 *
 * @typedef {{kind: 'fired', row: number, event: number | null}
 *   | {kind: 'rejected', event: number, reason: Reason, raised: boolean}
 *   | {kind: 'kept', event: number, fate: Fate}
 *   | {kind: 'declined', row: number, event: number | null}
 *   | {kind: 'failed', row: number, clause: Clause}
 *   | {kind: 'seen' | 'cleared' | 'jumped' | 'restarted' | 'ended' | 'gone'}} Happening
 *
 * @typedef {object} Details Only an instance with details has these.
 * @property {Payload} [payload]
 * @property {[number, Outcome][]} [tried]
 * @property {Value} [error]
 * @property {StateSnapshot[]} [states]
 * @property {KeptEvent[]} [kept]
 *
 * @typedef {Happening & Details & {at: number, number: number}} Numbered A gap in the numbers is dropped records.
 * @typedef {Numbered & {topic?: undefined, leaves: number[], until?: number}} Move After `until`, some are missing.
 * @typedef {Numbered & {topic: Topic, times: number, lasted: number}} Note It has left no state.
 * @typedef {Move | Note} Entry
 *
 * @typedef {{id: number, machine: number, name: string | null, ordinal: number, born: number, ended: boolean}} Summary
 * @typedef {{instance: Summary, first: number, records: Entry[], samples?: Sample[]}} Update
 * @typedef {([number, number] | null)[]} Counts For each row that has fired: how often, and when first.
 *
 * @typedef {object} Answer
 * @property {string} run
 * @property {number} now
 * @property {number} firstMachine
 * @property {Machine[]} machines
 * @property {Counts[]} counts
 * @property {Update[]} updates
 * @property {[number, number][] | null} left
 *
 * @typedef {{notes: Partial<Record<Topic, Note[]>>, samples: Sample[], updated: number}} Track
 * @typedef {Summary & {moves: Move[], track?: Track}} Instance
 *
 * @typedef {object} Recording
 * @property {string} run
 * @property {number} now
 * @property {Machine[]} machines
 * @property {{at: number, counts: Counts}[][]} tallies By machine, oldest first.
 * @property {Record<number, Instance>} instances By id.
 * @property {number} lastId
 * @property {number} missedUntil Before this, there may have been instances that it does not have.
 *
 * @typedef {object} Whereabouts
 * @property {'absent' | 'unseen' | 'unrecorded' | 'known' | 'ended'} status
 * @property {number[]} leaves Empty unless they are known.
 * @property {number} index Of the latest move.
 *
 * @typedef {{recording: Recording, at: number}} Moment
 *
 * @typedef {object} Sight
 * @property {Machine} machine
 * @property {Instance} instance
 * @property {Entry[]} entries In order of time.
 * @property {Sample | undefined} sample The latest since the last move.
 *
 * @typedef {Moment & Whereabouts & Sight} Scene One instance at one moment.
 *
 * @typedef {{machine: string, name: string | null, title: string, rank: number, isOnly: boolean}} Identity
 * @typedef {(Node | string)[]} Words
 */
