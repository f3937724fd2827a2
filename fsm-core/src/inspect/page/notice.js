// The line above the diagram, which says why it lights nothing or how old its timers are.

/** Values that are older than this are not taken for the moment's own. */
const FRESH = SECOND / 4;
const OFFERED = 8;

/**
 * @param {Scene | undefined} scene
 * @param {Identity | undefined} sought
 */
function showNotice(scene, sought) {
  const waiting = sought ? [paragraph(`The game has restarted. Waiting for ${sought.title}, or select another.`)] : [];
  show(byId('notice'), scene ? noticeOf(scene) : waiting);
}

/** @param {Scene} scene */
function noticeOf(scene) {
  const { machine, instance, status, sample, at } = scene;
  const title = titleOf(machine, instance);
  if (status === 'ended') {
    const end = instance.moves[scene.index];
    return [paragraph(`${title} ended ${end.kind === 'gone' ? 'by' : 'at'} ${seconds(end.at)}.`), ...othersLike(scene)];
  }
  if (status !== 'known')
    return [paragraph(`${title}: ${STATUSES[status]}${status === 'unseen' ? '' : ' at this moment'}.`)];
  const isDrawn = sample?.states.some(({ saved, timers }) => saved || timers.length > 0);
  const isOld = sample && isDrawn && at - sample.at > FRESH;
  return isOld ? [paragraph(faint(`Timers and saved states ${asOf(sample.at, at)}`))] : [];
}

/**
 * The living instances of the same name, to choose from.
 * @param {Scene} scene
 */
function othersLike(scene) {
  const { machine, instance } = scene;
  const others = presentAt(scene).filter(
    (it) => it.status !== 'ended' && it.instance.machine === instance.machine && it.instance.name === instance.name,
  );
  if (others.length === 0) return [];
  const more = others.length > OFFERED ? [paragraph(faint(`and ${others.length - OFFERED} more in the list`))] : [];
  const heading = paragraph(instance.name === null ? 'Others:' : 'Others of this name:');
  return [heading, ...others.slice(0, OFFERED).map((it) => instanceButton(machine, it)), ...more];
}
