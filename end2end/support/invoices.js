// A small back office, and a plan for it that is taught from the command line.
import { recordIn } from './teach.js';

/** Lines: the reference, the method, then one for each vendor. */
export function showInvoices(site, { pay = 'Pay' } = {}) {
  const send = name => `fetch('/pay', { method: 'POST', body: ['${name}', ref.value, method.value].join(' ') }).then(() => { out.textContent = 'Payment sent' })`;
  const row = name => `<li class=at><button onclick="${send(name)}">${pay}</button><span>${name}</span> <span>Open</span></li>`;
  site.pages['/'] = `<label class=at><input id=ref>Reference</label>
    <label class=at><select id=method><option value=c>Card<option value=t>Transfer</select>Method</label>
    <ul style="margin:0;padding:0">${['Acme', 'Northwind', 'Borel'].map(row).join('')}</ul>
    <p class=at id=out role=status></p><label class=at><input id=memo onchange="fetch('/memo', { method: 'POST', body: 'memo ' + value })">Memo</label>`;
  Object.assign(site.pages, { '/pay': '', '/memo': '' });
}

/** The plan "task": open, enter the reference, choose the method, pay Northwind. */
export async function teachInvoices(mynah, site, reference = 'REF-4711') {
  showInvoices(site);
  const plan = await recordIn(mynah, site.url, ['--say', 'Pay the invoice from Northwind'], async page => {
    await page.waitForTimeout(400);
    await page.locator('#ref').click();
    await page.keyboard.type(reference);
    await page.locator('#method').focus();
    await page.keyboard.press('ArrowDown');
    await page.waitForTimeout(400);
    await page.locator('li:has-text("Northwind") button').click();
    await page.getByText('Payment sent').waitFor();
    // The timeline moves in tenths of a second, so the recording must go on past its last picture.
    await page.waitForTimeout(500);
  });
  site.received.length = 0;
  return plan;
}
