// Reads what the site has just made, such as the number of a new record, from between the words that stood around it
// in the demonstration.
import { isMessage } from '../dom/messages.js';
import { matcher, normalizeText } from '../dom/strings.js';
import { runsNear } from '../dom/text-runs.js';
import { isLegible, textOf } from '../dom/visibility.js';

/**
 * The different codes that stand between two patterns. A message goes before any other text.
 * @param {Pattern} before
 * @param {Pattern} after
 * @param {boolean} inAddress
 */
export function textsBetween(before, after, inAddress) {
  const [start, end] = [before, after].map(pattern => matcher(pattern, 'whole').source.slice(1, -1));
  const sought = new RegExp(`^${start}([\\p{L}\\d-]*\\d[\\p{L}\\d-]*)${end}$`, 'iu');
  if (inAddress) return sought.exec(location.pathname + location.hash)?.slice(1) ?? [];
  const longest = normalizeText([...before, ...after].reduce((a, b) => (b.length > a.length ? b : a)));
  const runs = runsNear(longest).filter(run => isLegible(run) && sought.test(textOf(run)));
  const told = runs.some(isMessage) ? runs.filter(isMessage) : runs;
  return [...new Set(told.flatMap(run => sought.exec(textOf(run))?.slice(1) ?? []))];
}
