// The functions that an exported test may call. It gets those that it uses, so a blank line stands only between two.
/** @typedef {import('@playwright/test').Page} Page */
/** @typedef {import('@playwright/test').Locator} Locator */

/** Whether a text has all the parts, in order, whatever their case and spacing. @param {string} text @param {string[]} parts */
export function hasInOrder(text, parts) {
  const [whole, ...sought] = [text, ...parts].map(words => words.replace(/\s+/g, ' ').toLowerCase());
  return sought.reduce((at, part) => (at < 0 || !whole.includes(part, at) ? -1 : whole.indexOf(part, at) + part.length), 0) >= 0;
}

/** The element in the innermost part of the page that also has each of these texts. @param {Page} root @param {Locator} element @param {string[]} texts */
export function inRow(root, element, texts) {
  const rows = texts.reduce((all, text) => all.filter({ has: root.getByText(text, { exact: true }) }), root.locator('*').filter({ has: element }));
  return rows.filter({ hasNot: rows }).locator(element);
}

/** A selector for a test id, in any of its usual attributes. @param {string} id */
export function withTestId(id) {
  return ['testid', 'test-id', 'test', 'cy', 'qa'].map(name => `[data-${name}=${JSON.stringify(id)}]`).join();
}

/** @param {string} value */
export function isOn(value) {
  return !['false', 'no', 'off', '0'].includes(value.trim().toLowerCase());
}

/** A page may hide a box, and draw its label as one. @param {Locator} box @param {boolean} isWanted */
export async function setBox(box, isWanted) {
  if (await box.isChecked() === isWanted) return;
  const label = await box.evaluateHandle(own => (own.checkVisibility() ? own : /** @type {HTMLInputElement} */ (own).labels?.[0] ?? own));
  await label.click();
}

/** What a field holds, or an element shows. @param {Locator} element */
export function textIn(element) {
  return element.evaluate(own => (own.matches('input, textarea, select') ? /** @type {HTMLInputElement} */ (own).value : /** @type {HTMLElement} */ (own).innerText.trim()));
}

/** What stands between two texts. With no text after it, it is as much as `extent` takes. @param {string | null} text */
export function between(text, before = '', after = '', /** @type {RegExp | null} */ extent = null) {
  if (!before && !after && !extent && text?.trim()) return text;
  const rest = text?.includes(before) ? text.slice(text.indexOf(before) + before.length) : '';
  const found = (after ? rest.slice(0, Math.max(0, rest.indexOf(after))) : (extent ?? /^[^]+/).exec(rest.trimStart())?.[0])?.trim();
  if (!found) throw new Error(`"${text}" has nothing between "${before}" and "${after}"`);
  return found;
}

/** The number in a text. One whose marks could be read in two ways is refused. @param {string} text */
export function figure(text) {
  const [, sign, digits] = /^[^\d-]*(-?)\D*(\d[\d.,]*)\D*$/.exec(text) ?? [];
  if (!/^(\d+|\d{1,3}(,\d{3})+(?=\.))(\.\d+)?$/.test(digits ?? '')) throw new Error(`"${text}" is not a number with a point before its decimals`);
  return Number(sign + digits.replaceAll(',', ''));
}

/** @param {string} text @param {string} how @param {string} other */
export function passes(text, how, other) {
  const [left, right] = [text, other].map(words => words.trim().replace(/\s+/g, ' ').toLowerCase());
  if (how === 'equals' || how === 'differs') return (left === right) === (how === 'equals');
  if (how === 'contains' || how === 'lacks') return left.includes(right) === (how === 'contains');
  const excess = figure(left) - figure(right);
  return { over: excess > 0, under: excess < 0, atLeast: excess >= 0, atMost: excess <= 0 }[how];
}

/** @param {() => Promise<unknown>} check */
export function holds(check) {
  return check().then(() => true, () => false);
}

/** The fields of each row. @param {Locator} rows @param {{name: string, css: string, column: string, attribute: string}[]} wanted */
export function readRows(rows, wanted) {
  return rows.evaluateAll((all, fields) => all.map(row => Object.fromEntries(fields.map(({ name, css, column, attribute }) => {
    const headings = [...row.closest('table')?.rows[0].cells ?? []].map(cell => cell.innerText.trim());
    const part = column ? row.children[headings.indexOf(column)] : row;
    const element = /** @type {HTMLElement | null} */ (css ? part?.querySelector(css) : part);
    return [name, (attribute ? element?.getAttribute(attribute) : element?.innerText)?.trim().replace(/\s+/g, ' ') ?? ''];
  }))), wanted);
}

/**
 * Gives each wanted row once, with its fields. A row is known by its first field, since the list may change under the loop.
 * @param {Page} page @param {Page | Locator} root @param {any} list @param {(row: Record<string, string>) => unknown} isWanted
 */
export async function* eachRow(page, root, list, isWanted) {
  const rows = root.locator(list.holder).locator(`:scope > :is(${list.row})`).filter({ visible: true });
  const name = list.pager?.name || /^\W*(next|(load|show) more|more)\W*$/i;
  const named = page.getByRole('link', { name }).or(page.getByRole('button', { name, disabled: false })).or(page.locator('a[rel=next]'));
  const pager = (list.pager && !list.pager.name ? page.locator(list.pager.css) : named).first();
  const [done, tabs] = [new Set(), page.context().pages()];
  await root.locator(list.holder).first().waitFor({ state: 'attached' });
  for (let count = 0; count < (list.first ?? Infinity);) {
    const [address, all] = [page.url(), await readRows(rows, list.fields)];
    const keys = all.map((values, index) => (list.acts ? Object.values(values)[0] : JSON.stringify([address, index, values])));
    if (new Set(keys).size < keys.length) throw new Error('Two rows have the same first field, so the test cannot tell them apart');
    const index = keys.findIndex((key, at) => !done.has(key) && isWanted(all[at]));
    if (index < 0) {
      if (list.onePage || root !== page || !await pager.isVisible()) return;
      await pager.click();
      for (const end = Date.now() + 8000; JSON.stringify(await readRows(rows, list.fields).catch(() => all)) === JSON.stringify(all) || !await rows.count();) {
        if (Date.now() > end) throw new Error('The pager showed no other rows');
        await page.waitForTimeout(50);
      }
      continue;
    }
    done.add(keys[index]);
    count++;
    yield /** @type {const} */ ([rows.nth(index), all[index]]);
    if (!list.acts) continue;
    for (const tab of page.context().pages()) if (!tabs.includes(tab)) await tab.close();
    await page.waitForLoadState('networkidle');
    if (page.url() !== address) await page.goto(address);
  }
}
