// Where a picture of this frame would show a secret, for Rust to paint over.
import { codeKindOf, isSecret, valueOf } from './control-state.js';
import { queryAll } from './tree.js';

/**
 * The boxes of the places where one of `texts` stands, also across elements.
 * @param {Node} root
 * @param {string[]} texts
 */
function boxesOfTexts(root, texts) {
  if (!texts.some(text => root.textContent?.includes(text))) return [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  /** @type {{node: Node, start: number}[]} */
  const runs = [];
  let whole = '';
  while (walker.nextNode()) {
    runs.push({ node: walker.currentNode, start: whole.length });
    whole += walker.currentNode.nodeValue;
  }
  /** @param {number} at @returns {[Node, number]} */
  const placeOf = at => {
    const { node, start } = runs.findLast(run => run.start < at) ?? runs[0];
    return [node, at - start];
  };
  return texts.flatMap(text => {
    const boxes = [];
    for (let at = whole.indexOf(text); at >= 0; at = whole.indexOf(text, at + 1)) {
      const range = document.createRange();
      range.setStart(...placeOf(at));
      range.setEnd(...placeOf(at + text.length));
      boxes.push(...range.getClientRects());
    }
    return boxes;
  });
}

/**
 * @param {string[]} texts
 * @param {string[]} distinctive those that count inside a longer text too
 */
export function secretBoxes(texts, distinctive) {
  const fields = queryAll('input, textarea').filter(field => {
    const value = valueOf(field);
    const holdsOne = texts.includes(value) || distinctive.some(text => value.includes(text));
    return value && (holdsOne || isSecret(field) || codeKindOf(field));
  });
  const shadows = distinctive.length ? queryAll('*').flatMap(element => element.shadowRoot ?? []) : [];
  const found = [
    ...fields.map(field => field.getBoundingClientRect()),
    ...[document.documentElement, ...shadows].flatMap(root => boxesOfTexts(root, distinctive)),
  ];
  const boxes = found.filter(box => box.width && box.height).map(box => [box.left, box.top, box.right, box.bottom]);
  return { width: innerWidth, boxes };
}

/**
 * Where a child frame's content begins in this one, and how it is scaled.
 * @param {HTMLElement} frame
 */
export function frameBox(frame) {
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const scale = box.width / (frame.offsetWidth || box.width) || 0;
  return {
    x: box.left + scale * (frame.clientLeft + parseFloat(style.paddingLeft)),
    y: box.top + scale * (frame.clientTop + parseFloat(style.paddingTop)),
    scale,
  };
}
