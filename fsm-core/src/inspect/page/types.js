// Only the type checker reads this file. `reports.rs` and `log.rs` write these shapes.
// A moment is in microseconds since the inspector started.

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
 * @property {string} file
 * @property {number} line
 * @property {number[]} sources
 * @property {number[]} excepted
 * @property {string[]} events
 *
 * @typedef {{name: string, svg: string, states: State[], events: string[], rows: Row[]}} Machine
 * @typedef {{id: number, machine: number, name: string | null, ended: boolean, leaves: number[]}} Instance
 *
 * @typedef {{secs: number, nanos: number}} Duration
 * @typedef {{left: Duration | number, period?: Duration | number}} Countdown
 * @typedef {'spent' | 'waiting' | 'overdue' | 'unstarted' | Record<string, Countdown>} Progress
 *
 * @typedef {object} StateSnapshot
 * @property {number} state
 * @property {boolean} saved
 * @property {[number, number] | null} clock Seconds and ticks.
 * @property {Progress[]} timers
 * @property {(string | null)[]} data
 *
 * @typedef {'no_row' | 'guard' | 'stack_full' | 'stack_empty' | 'finished' | 'reject' | 'queue_full'} Reason
 * @typedef {'deferred' | 'expired' | 'replaced' | 'dropped'} Fate
 * @typedef {{kind: 'rejected', event: number, reason: Reason, raised: boolean}} Rejection
 * @typedef {{kind: 'fired', row: number} | {kind: 'kept', event: number, fate: Fate}} Acceptance
 * @typedef {Rejection | Acceptance | {kind: 'seen' | 'jumped' | 'restarted' | 'ended'}} Happening
 * @typedef {Happening & {at: number, times: number, leaves: number[], states: StateSnapshot[] | null}} SentEntry
 * @typedef {SentEntry & {number: number}} Entry A gap in the numbers is records that were dropped.
 * @typedef {{at: number, states: StateSnapshot[]}} Sample
 *
 * @typedef {object} Answer
 * @property {string} run
 * @property {number} now
 * @property {number} firstMachine
 * @property {Machine[]} machines
 * @property {number[]} matching
 * @property {Instance[]} listed
 * @property {{instance: Instance, first: number, records: SentEntry[], samples: Sample[]}[]} updates
 *
 * @typedef {{instance: Instance, entries: Entry[], samples: Sample[], updated: number}} Track
 *
 * @typedef {object} Recording
 * @property {string} run
 * @property {number} now
 * @property {Machine[]} machines
 * @property {number[]} matching By machine, the instances that pass the filter.
 * @property {Instance[]} listed
 * @property {Track[]} tracks
 *
 * @typedef {object} Scene One instance at one moment.
 * @property {Machine} machine
 * @property {Track} track
 * @property {number} at
 * @property {number} end The last moment that is shown.
 * @property {number} index Of the latest entry, or -1 if the moment comes before all.
 * @property {number[]} leaves
 * @property {StateSnapshot[] | null} states
 */
