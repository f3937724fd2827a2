// What the page has been told. It is plain data, so that it can be saved, and it is bounded.
// Nothing here is ever changed in place, so to pause is to hold on to one.

const KEPT_TRACKS = 64;
const KEPT_ENTRIES = 5000;
const KEPT_SAMPLES = 2400;
const KEPT_ENDED = 2000;
/** The instances without a track share this many moves, but each has at least `LEAST_MOVES`. */
const SHARED_MOVES = 200_000;
const LEAST_MOVES = 32;

/** @returns {Recording} */
const emptyRecording = () => ({ run: '', now: 0, machines: [], tallies: [], instances: {}, lastId: 0, missedUntil: 0 });

/**
 * @param {Recording} old
 * @param {Answer} answer
 * @param {number | undefined} selected It is never forgotten.
 * @returns {Recording}
 */
function absorb(old, { run, now, firstMachine, machines, counts, updates, left }, selected) {
  const instances = { ...old.instances };
  const share = Math.floor(SHARED_MOVES / (Object.keys(instances).length + 1));
  const room = Math.min(Math.max(share, LEAST_MOVES), KEPT_ENTRIES);
  for (const update of updates) {
    instances[update.instance.id] = updated(instances[update.instance.id], update, { since: old.now, now, room });
  }
  const lastId = Math.max(old.lastId, updates.at(-1)?.instance.id ?? 0);
  const added = updates.filter(({ instance }) => instance.id > old.lastId).length;
  const missedUntil = left && added < lastId - old.lastId ? now : old.missedUntil;
  for (const instance of left ? Object.values(instances) : []) {
    const range = left?.[lastUpTo(left, instance.id, ([first]) => first)];
    if (!instance.ended && !(range && instance.id <= range[1])) instances[instance.id] = gone(instance, old.now, now);
  }
  return {
    run,
    now,
    machines: [...old.machines.slice(0, firstMachine), ...machines],
    tallies: counts.map((latest, machine) => withCounts(old.tallies[machine] ?? [], latest, now)),
    instances,
    lastId,
    missedUntil: Math.max(missedUntil, forgetOldest(instances, selected, room)),
  };
}

/**
 * @param {Instance | undefined} known
 * @param {Update} update
 * @param {{since: number, now: number, room: number}} terms
 * @returns {Instance}
 */
function updated(known, { instance, first, records, samples }, { since, now, room }) {
  const sent = records.filter((it) => !it.topic).map((it, place) => ({ ...it, number: first + place }));
  const older = known?.moves ?? [];
  const hasGap = first > (older.at(-1)?.number ?? Infinity) + 1;
  const track = samples ? updatedTrack(known?.track, records, samples, now) : known?.track;
  const moves = merged(hasGap ? cutOff(older, since) : older, sent, track ? KEPT_ENTRIES : room);
  return { ...instance, moves, track };
}

/**
 * @param {Track | undefined} known
 * @param {Entry[]} records
 * @param {Sample[]} samples
 * @param {number} now
 * @returns {Track}
 */
function updatedTrack(known, records, samples, now) {
  const notes = { ...known?.notes };
  const sent = records.filter((it) => it.topic !== undefined);
  for (const topic of new Set(sent.map((it) => it.topic))) {
    notes[topic] = merged(notes[topic] ?? [], sent.filter((it) => it.topic === topic), KEPT_ENTRIES);
  }
  const older = known?.samples ?? [];
  const newer = samples.filter(({ at }) => at > (older.at(-1)?.at ?? -1));
  return { notes, samples: newer.length > 0 ? [...older, ...newer].slice(-KEPT_SAMPLES) : older, updated: now };
}

/**
 * A record is sent again if it has repeated, and then it may have lost its details.
 * @template {Entry} T
 * @param {T[]} known
 * @param {T[]} sent
 * @param {number} room
 */
function merged(known, sent, room) {
  if (sent.length === 0) return known;
  const start = known.findLastIndex(({ number }) => number < sent[0].number) + 1;
  const newest = new Map(known.slice(start).map((it) => [it.number, it]));
  sent.forEach((it) => newest.set(it.number, { ...newest.get(it.number), ...it }));
  return [...known.slice(0, start), ...[...newest.values()].sort((a, b) => a.number - b.number)].slice(-room);
}

/**
 * Says that the last of `moves` is known to have held only until `moment`.
 * @param {Move[]} moves
 * @param {number} moment
 */
const cutOff = (moves, moment) =>
  [...moves.slice(0, -1), ...moves.slice(-1).map((last) => ({ ...last, until: Math.max(last.at, moment) }))];

/**
 * For one that has ended and been forgotten between two answers.
 * @param {Instance} instance
 * @param {number} since
 * @param {number} now
 * @returns {Instance}
 */
function gone(instance, since, now) {
  const last = instance.moves.at(-1);
  const end = { at: Math.max(now, (last?.at ?? 0) + 1), number: (last?.number ?? -1) + 1, leaves: [] };
  return { ...instance, ended: true, moves: [...cutOff(instance.moves, since), { ...end, kind: 'gone' }] };
}

/**
 * @param {Recording['tallies'][number]} tally
 * @param {Counts} counts
 * @param {number} at
 */
function withCounts(tally, counts, at) {
  const isSame = tally.at(-1)?.counts.every((count, row) => count?.[0] === counts[row]?.[0]);
  return isSame ? tally : [...tally, { at, counts }].slice(-KEPT_SAMPLES);
}

/**
 * Drops the tracks and the ended instances that are too many. Gives when the last of those instances had ended.
 * @param {Recording['instances']} instances
 * @param {number | undefined} selected
 * @param {number} room
 */
function forgetOldest(instances, selected, room) {
  const others = Object.values(instances).filter(({ id }) => id !== selected);
  /** @type {(all: Instance[], count: number, momentOf: (it: Instance) => number) => Instance[]} */
  const beyond = (all, count, momentOf) =>
    all.length > count ? all.sort((a, b) => momentOf(b) - momentOf(a)).slice(count) : [];
  for (const it of beyond(others.filter(({ track }) => track), KEPT_TRACKS, ({ track }) => track?.updated ?? 0)) {
    instances[it.id] = { ...it, moves: it.moves.slice(-room), track: undefined };
  }
  const endOf = (/** @type {Instance | undefined} */ it) => it?.moves.at(-1)?.at ?? 0;
  const forgotten = beyond(others.filter(({ ended }) => ended), KEPT_ENDED, endOf);
  forgotten.forEach(({ id }) => delete instances[id]);
  return endOf(forgotten[0]);
}

/**
 * The game sends an instance's notes only once it is selected. This adds them to a paused recording that lacks them.
 * @param {Recording} paused
 * @param {Recording} live
 * @param {number} id
 * @returns {Recording}
 */
function withTrackOf(paused, live, id) {
  const [instance, track] = [paused.instances[id], live.instances[id]?.track];
  const reaches = (/** @type {Track | undefined} */ it) => it !== undefined && it.updated >= paused.now;
  if (paused.run !== live.run || !instance || reaches(instance.track) || !reaches(track)) return paused;
  return { ...paused, instances: { ...paused.instances, [id]: { ...instance, track } } };
}

/**
 * The index of the last item whose key is at most `limit`, or -1. The keys ascend.
 * @template T
 * @param {T[]} items
 * @param {number} limit
 * @param {(item: T) => number} keyOf
 */
function lastUpTo(items, limit, keyOf) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
