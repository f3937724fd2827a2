// Which instances the filter lets through.

/**
 * Each word must fit the instance's name, its number, its machine or an active state. A word that is the whole name
 * of a machine or a state means just that, so `Aware` finds neither `Unaware` nor `AwareOfNoise`.
 * @param {string} filter
 * @param {Machine[]} machines
 * @returns {(instance: Instance, leaves: number[]) => boolean}
 */
function matcherFor(filter, machines) {
  const tests = filter.toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    const isWord = (/** @type {{name: string}} */ { name }) => name.toLowerCase() === word;
    const isWhole = machines.some((machine) => isWord(machine) || machine.states.some(isWord));
    const fits = (/** @type {{name: string}} */ it) => (isWhole ? isWord(it) : hasPartThatStarts(it.name, word));
    const fitting = machines.map((machine) => ({ isAll: fits(machine), states: machine.states.filter(fits) }));
    return (/** @type {Instance} */ { id, name, machine }, /** @type {number[]} */ leaves) =>
      fitting[machine].isAll ||
      fitting[machine].states.some((state) => isActive(state, leaves)) ||
      word.replace(/^#/, '') === `${id}` ||
      (isWhole ? (name ?? '').toLowerCase().split(/\s+/) : (name ?? '').toLowerCase()).includes(word);
  });
  return (instance, leaves) => tests.every((test) => test(instance, leaves));
}

/**
 * A part of a name starts at any character but a small letter that follows a letter.
 * @param {string} name
 * @param {string} word
 */
const hasPartThatStarts = (name, word) =>
  [...name.matchAll(/(?<!\p{L})\p{Ll}|\P{Ll}/gu)].some(({ index }) => name.slice(index).toLowerCase().startsWith(word));
