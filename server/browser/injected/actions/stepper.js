// Pairs of buttons that count up and down. A demonstration shows one of them, and the other is the only button like it
// in the nearest wrapper that has any.
import { isUsable } from '../dom/hit-target.js';
import { nameOf } from '../dom/names.js';
import { CONTROLS } from '../dom/roles.js';
import { holds, lineage, queryAll } from '../dom/tree.js';
import { isCommand } from '../locator/similarity.js';
import { STEPPER_DEPTH } from './limits.js';
import { elementIn } from './slots.js';

/** The button that counts the other way from the step's target. */
export function otherStepper() {
  const element = elementIn('target');
  if (!element) return null;
  const selector = element.matches(CONTROLS) ? CONTROLS : CSS.escape(element.localName);
  /** @param {Element} like */
  const mayPair = like => {
    const isSeparate = like.localName === element.localName && !holds(like, element) && !holds(element, like);
    return isSeparate && like !== elementIn('readout') && isUsable(like) && !isCommand(nameOf(like));
  };
  const wrappers = lineage(element).slice(1, STEPPER_DEPTH);
  const pair = wrappers.map(at => queryAll(selector, at).filter(mayPair)).find(others => others.length);
  return pair?.length === 1 ? pair[0] : null;
}
