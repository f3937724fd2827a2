// Finds the selected instance again in the game's next run, where it has another id and perhaps another table.

/**
 * Two modules may have machines of one name.
 * @param {Machine} machine
 */
const machineKey = ({ name, rows }) => `${name} ${rows.find((row) => !row.part)?.file}`;

/**
 * The instances of one machine and one name, oldest first.
 * @param {Recording} recording
 * @param {string} machine
 * @param {string | null} name
 */
function namesakes({ machines, instances }, machine, name) {
  const keys = machines.map(machineKey);
  return Object.values(instances).filter((it) => it.name === name && keys[it.machine] === machine);
}

/**
 * @param {Recording} recording
 * @param {Instance} instance
 * @returns {Identity}
 */
function identityOf(recording, instance) {
  const [machine, { name, ordinal }] = [recording.machines[instance.machine], instance];
  const alike = namesakes(recording, machineKey(machine), name);
  return {
    machine: machineKey(machine),
    name,
    title: name ?? `instance ${ordinal + 1} of ${machine.name}`,
    rank: name === null ? ordinal : alike.indexOf(instance),
    isOnly: name !== null && alike.every((other) => other === instance || other.ended),
  };
}

/**
 * @param {Recording} recording
 * @param {Identity} identity
 * @returns {Instance | undefined}
 */
function findAgain(recording, { machine, name, rank, isOnly }) {
  const alike = namesakes(recording, machine, name);
  if (name === null) return alike.find(({ ordinal }) => ordinal === rank);
  return (isOnly && alike.find(({ ended }) => !ended)) || alike[rank];
}
