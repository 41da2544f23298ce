// What identifies a row whatever its texts say: the ids in its links, its forms and its attributes.
import { TOKEN_NAME } from '../words/markup.js';

const ID_ATTRIBUTE = /^data-(.+-)?(id|key|pk|uuid)$/;

/** @param {string} address */
function idsInAddress(address) {
  const url = URL.parse(address, document.baseURI);
  const segments = `${url?.pathname}/${url?.hash}`.split('/').filter(segment => /\d/.test(segment));
  const named = [...(url?.searchParams ?? [])].filter(([name]) => !TOKEN_NAME.test(name));
  return [...segments, ...named.map(pair => pair.join('='))];
}

/** @param {Element} element */
function idsAt(element) {
  return Array.from(element.attributes).flatMap(({ name, value }) => {
    if (['href', 'action', 'formaction'].includes(name)) return idsInAddress(value);
    const isSent = name === 'value' && element.matches('[type=hidden], [type=checkbox], [type=radio], button');
    return (isSent && !TOKEN_NAME.test(element.getAttribute('name') ?? '')) || ID_ATTRIBUTE.test(name) ? [value] : [];
  });
}

/**
 * For each row, its ids. What all rows have identifies none of them.
 * @param {Element[]} rows
 */
export function idsOfRows(rows) {
  const all = rows.map(row => new Set([row, ...row.querySelectorAll('*')].flatMap(idsAt)));
  const common = rows.length > 1 ? [...all[0]].filter(id => all.every(ids => ids.has(id))) : [];
  return all.map(ids => [...ids].filter(id => id && !common.includes(id)).sort());
}
