// A bank that stores every payment it is sent, and two plans for it.
import { randomBytes } from 'node:crypto';
import { startSite } from './site.js';
import { recordIn } from './teach.js';

export const PASSWORD = 'shown Pass/41+é';
export const SIGN_IN = `<h1>Sign in</h1><form method=post action=/session>
  <label>User <input name=user></label> <label>Password <input name=password type=password></label> <button>Sign in</button></form>`;
export const CONFIRMATION = '<h1>Payments</h1><p role=status>Payment sent</p><a href=/statement>Statement</a>';

/** For a page that has answered by itself, or never will. */
export const unanswered = () => new Promise(() => {});

export function redirect(response, location, status = 303) {
  response.writeHead(status, { location }).end();
  return unanswered();
}

/** The request's names and values are not the page's words, so that a receipt shows which of them it uses. */
export const paymentForm = (token, { currency = 'EUR' } = {}) => `<h1>New payment</h1><form method=post action=/payments>
  <input type=hidden name=csrf value=${token}><input type=hidden name=ccy value=${currency}>
  <label>Reference <input name=ref></label> <label>Amount <input name=amt></label>
  <label>Speed <select name=spd><option value=n>Normal<option value=x>Express</select></label> <button>Pay</button></form>`;

/**
 * `payments` are those that it has stored, and `issued` its cookies and tokens. `answers` maps a payment's reference to a
 * page that answers it in place of the usual redirect. `reset` undoes what a test has changed.
 */
export async function startBank() {
  const bank = Object.assign(await startSite({}), { issued: [] });
  bank.token = () => bank.issued[bank.issued.push(randomBytes(16).toString('hex')) - 1];
  bank.references = () => bank.payments.map(({ ref }) => ref);
  bank.reset = () => {
    Object.assign(bank, { payments: [], signIns: [], answers: {} });
    Object.assign(bank.pages, {
      '/': SIGN_IN,
      '/session': ({ form, response }) => {
        bank.signIns.push(form);
        return redirect(response.setHeader('set-cookie', `sid=${bank.token()}`), '/new');
      },
      '/new': () => paymentForm(bank.token()),
      '/payments': call => {
        const { csrf, ...payment } = call.form;
        bank.payments.push(payment);
        return bank.answers[payment.ref]?.(call) ?? redirect(call.response, '/done');
      },
      '/done': CONFIRMATION,
    });
  };
  bank.reset();
  return bank;
}

export async function type(page, label, text) {
  await page.getByLabel(label).click();
  await page.keyboard.type(text);
}

/** Teaches the plan "task", with the variables `reference` and `amount`. With `signsIn` also `user` and the secret `password`. */
export async function teachPayment(mynah, bank, { signsIn = false } = {}) {
  const plan = await recordIn(mynah, `${bank.url}${signsIn ? '/' : '/new'}`, [], async page => {
    if (signsIn) {
      await type(page, 'User', 'ada');
      await type(page, 'Password', PASSWORD);
      await page.getByRole('button', { name: 'Sign in' }).click();
    }
    await type(page, 'Reference', 'REF-4711');
    await type(page, 'Amount', '120');
    await page.getByRole('button', { name: 'Pay' }).click();
    await page.getByText('Payment sent').waitFor();
  });
  bank.reset();
  return plan;
}
