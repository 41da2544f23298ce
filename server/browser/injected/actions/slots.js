// The elements that a step is working on, each kept under a name between calls from Rust. One that the page has drawn
// anew is found again by its query.
import { locate } from '../locator/locate.js';
import { findClickPoint } from './actionability.js';
import { expectInput } from './input-guard.js';

/** @type {Map<string, {element: Element, query: Query, before: string}>} */
export const held = new Map();

/** @param {string} slot */
export function elementIn(slot) {
  const entry = held.get(slot);
  if (entry && !entry.element.isConnected) entry.element = locate(entry.query).element ?? entry.element;
  return entry?.element;
}

/**
 * A point at which a helping click or hover works, guarded like any other.
 * @param {Element | null | undefined} element
 * @param {boolean} [clicks]
 */
export async function pointFor(element, clicks = true) {
  const { point } = element ? await findClickPoint(element) : { point: undefined };
  if (element && point && clicks) expectInput(element, 'pointer');
  return point ?? null;
}
