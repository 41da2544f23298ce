// Printing, as a still copy of the document that needs no script and no sign-in.
import { tell, wrap } from './ask.js';

/**
 * Its rules as they are now. A sheet from another origin cannot be read, and is fetched again.
 * @param {CSSStyleSheet} sheet
 * @param {Document} copy
 */
function styleOf(sheet, copy) {
  const style = Object.assign(copy.createElement('style'), { media: sheet.media.mediaText });
  try {
    style.textContent = Array.from(sheet.cssRules, rule => rule.cssText).join('\n');
  } catch {
    style.textContent = `@import url(${JSON.stringify(sheet.href)});`;
  }
  return style;
}

/**
 * Empty for a picture from another origin.
 * @param {HTMLImageElement | HTMLCanvasElement} picture
 */
function contentOf(picture) {
  try {
    if (picture instanceof HTMLCanvasElement) return picture.toDataURL();
    const canvas = document.createElement('canvas');
    Object.assign(canvas, { width: picture.naturalWidth, height: picture.naturalHeight });
    canvas.getContext('2d')?.drawImage(picture, 0, 0);
    return canvas.width ? canvas.toDataURL() : '';
  } catch {
    return '';
  }
}

/**
 * @param {Node} node
 * @param {Document} copy
 * @returns {Node[]}
 */
function copyOf(node, copy) {
  if (!(node instanceof Element)) return [copy.importNode(node)];
  if (node.matches('script, noscript, style, link, base, meta[http-equiv]')) return [];
  const isPicture = node instanceof HTMLImageElement || node instanceof HTMLCanvasElement;
  const own = isPicture ? copy.createElement('img') : copy.importNode(node);
  if (isPicture) {
    for (const attribute of node.attributes) own.setAttributeNode(copy.importNode(attribute));
    for (const name of ['srcset', 'loading']) own.removeAttribute(name);
    own.setAttribute('src', contentOf(node) || (node.getAttribute('src') ?? ''));
  } else if (node instanceof HTMLInputElement) {
    own.setAttribute('value', node.type === 'password' ? '' : node.value);
    own.toggleAttribute('checked', node.checked);
  } else if (node instanceof HTMLTextAreaElement) {
    own.append(node.value);
  } else {
    if (node instanceof HTMLOptionElement) own.toggleAttribute('selected', node.selected);
    const root = node.shadowRoot && copy.createElement('template');
    root?.setAttribute('shadowrootmode', 'open');
    if (node.shadowRoot) root?.content.append(...contentsOf(node.shadowRoot, copy));
    own.append(...(root ? [root] : []));
    for (const child of node.childNodes) own.append(...copyOf(child, copy));
  }
  return [own];
}

/**
 * @param {Document | ShadowRoot} root
 * @param {Document} copy
 */
function contentsOf(root, copy) {
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].filter(sheet => !sheet.disabled);
  const children = root instanceof Document ? [root.documentElement] : [...root.childNodes];
  return [...sheets.map(sheet => styleOf(sheet, copy)), ...children.flatMap(child => copyOf(child, copy))];
}

export function printCopies() {
  wrap(window, 'print', () => {
    dispatchEvent(new Event('beforeprint'));
    const copy = document.implementation.createHTMLDocument();
    const base = Object.assign(copy.createElement('base'), { href: document.baseURI });
    const parts = /** @type {Element[]} */ ([base, ...contentsOf(document, copy)]);
    const doctype = document.compatMode === 'CSS1Compat' ? '<!doctype html>' : '';
    tell({ type: 'print', title: document.title, html: doctype + parts.map(part => part.outerHTML).join('') });
    dispatchEvent(new Event('afterprint'));
  });
}
