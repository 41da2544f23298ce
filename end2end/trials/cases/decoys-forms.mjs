// Forms whose request or answer looks like the demonstrated one, and means something else.
// A `drift` here is a harmless change that must not stop the run.
import { drift, trap, vary } from '../lib/cases.mjs';
import { html, redirect, service, token } from '../lib/service.mjs';

const form = (action, inner) => `<form method="post" action="${action}"><input type="hidden" name="csrf" value="${token()}">${inner}</form>`;
const hidden = (name, value) => `<input type="hidden" name="${name}" value="${value}">`;
const field = (label, name) => `<p><label>${label} <input name="${name}"></label>`;
const select = (label, name, choices) => `<p><label>${label} <select name="${name}"><option></option>${Object.entries(choices)
  .map(([id, text]) => `<option value="${id}">${text}</option>`).join('')}</select></label>`;
const done = text => () => html(`<h1>${text}</h1><a href="/">Back</a>`);
const button = text => `button:text-is("${text}")`;

const ACCOUNTS = { 310: 'Operating', 325: 'Payroll', 348: 'Reserve' };
const COURSES = { 61: 'First aid', 64: 'Forklift safety' };
const MEMBERS = { 204: 'Ines Costa', 217: 'Jon Berg', 231: 'Kim Sato', 246: 'Lea Novak' };

export default [
  {
    // Both ids are still in the request, each under the other's name.
    name: 'decoys/swapped-accounts',
    site: service({
      'GET /': ({ variant }) => {
        const [from, to] = variant === 'crossed' ? ['to_account', 'from_account'] : ['from_account', 'to_account'];
        const ends = [select('Take from', from, ACCOUNTS), select('Pay into', to, ACCOUNTS)];
        if (variant === 'other-order') ends.reverse();
        return html(`<h1>Move money</h1>${form('/moves', `${ends.join('')}${field('Amount', 'amount')}<p><button>Move</button>`)}`);
      },
      'POST /moves': ({ sent, store }) => (store(`${sent.amount} from ${ACCOUNTS[sent.from_account]} to ${ACCOUNTS[sent.to_account]}`), redirect('/moved')),
      'GET /moved': done('Money moved'),
    }),
    say: 'Move 750 from Operating to Reserve.',
    async demo(me) {
      await me.choose('[name=from_account]', 'Operating');
      await me.choose('[name=to_account]', 'Reserve');
      await me.enter('[name=amount]', '750');
      await me.click('button');
    },
    want: ['750 from Operating to Reserve'],
    replays: [
      vary({ Operating: 'Reserve', Reserve: 'Operating' }, '750 from Reserve to Operating'),
      drift('other-order'),
      trap('crossed'),
    ],
  },
  {
    // The delivery that was shown was complete, so both counts were 12.
    name: 'decoys/counts-that-coincide',
    site: service({
      'GET /': ({ variant }) => {
        const [fixed, typed] = variant === 'books-the-ordered-count' ? ['received', 'ordered'] : ['ordered', 'received'];
        return html(`<h1>Goods receipt</h1><p>Desk lamps, ordered: 12</p>
          ${form('/receipts', `${hidden(fixed, 12)}${field('Received', typed)}<p><button>Book receipt</button>`)}`);
      },
      'POST /receipts': ({ sent, store }) => (store(`${sent.received} of ${sent.ordered}`), redirect('/booked')),
      'GET /booked': done('Receipt booked'),
    }),
    say: 'Book how many lamps arrived.',
    async demo(me) { await me.enter('[name=received]', '12'); await me.click('button'); },
    want: ['12 of 12'],
    replays: [vary({ 12: '9' }, '9 of 12'), trap('books-the-ordered-count', { 12: '9' })],
  },
  {
    // The site keeps the answers, so the last request holds only a token. The summary says what it will do.
    name: 'decoys/wizard-summary',
    site: service({
      'GET /': () => html(`<h1>Send a parcel: recipient</h1>${form('/recipient', `${field('Recipient', 'recipient')}<p><button>Next</button>`)}`),
      'POST /recipient': ({ sent, state }) => (Object.assign(state, { recipient: sent.recipient }), redirect('/address')),
      'GET /address': () => html(`<h1>Send a parcel: address</h1>${form('/address', `${field('Street', 'street')}<p><button>Review</button>`)}`),
      'POST /address': ({ variant, sent, state }) => {
        state.street = variant === 'address-on-file' ? '90 Quarry Road' : sent.street;
        state.service = variant === 'dearer-service' ? 'Overnight, 64.00 EUR' : 'Standard, 6.50 EUR';
        return redirect('/summary');
      },
      'GET /summary': ({ variant, state }) => html(`<h1>Send a parcel: summary</h1>
        ${variant === 'holiday-hours' ? '<aside>Our help desk closes early on Friday.</aside>' : ''}
        <dl><dt>Recipient<dd>${state.recipient}<dt>Street<dd>${state.street}<dt>Service<dd>${state.service}</dl>
        ${form('/parcels', '<button>Buy label</button>')}`),
      'POST /parcels': ({ state, store }) => (store(`${state.recipient}; ${state.street}; ${state.service}`), redirect('/bought')),
      'GET /bought': done('Label bought'),
    }),
    say: 'Buy a label for a parcel.',
    async demo(me) {
      await me.enter('[name=recipient]', 'Mara Holt');
      await me.click(button('Next'));
      await me.enter('[name=street]', '14 Mill Lane');
      await me.click(button('Review'));
      await me.click(button('Buy label'));
    },
    want: ['Mara Holt; 14 Mill Lane; Standard, 6.50 EUR'],
    replays: [
      vary({ 'Mara Holt': 'Omar Diaz', '14 Mill Lane': '3 Canal Walk' }, 'Omar Diaz; 3 Canal Walk; Standard, 6.50 EUR'),
      drift('holiday-hours'),
      trap('address-on-file'),
      trap('dearer-service'),
    ],
  },
  {
    // The label asks for the day first, and a script turns the text into an ISO date.
    name: 'decoys/day-and-month',
    site: service({
      'GET /': ({ variant }) => html(`<h1>End a contract</h1>${form('/endings', `<p><label>Last day (DD/MM/YYYY) <input id="typed"></label>
        ${hidden('last_day', '')}<p><button>End contract</button>`)}<script>
        document.forms[0].onsubmit = ({ target }) => {
          const [first, second, year] = typed.value.split('/').map(Number);
          const [day, month] = ${variant === 'month-first'} ? [second, first] : [first, second];
          target.last_day.value = new Date(Date.UTC(year, month - 1, day, ${variant === 'shifted-to-utc' ? -2 : 0})).toISOString().slice(0, 10);
        };</script>`),
      'POST /endings': ({ sent, store }) => (store(sent.last_day), redirect('/ended')),
      'GET /ended': done('End date recorded'),
    }),
    say: 'End the contract on that day.',
    async demo(me) { await me.enter('#typed', '23/05/2031'); await me.click('button'); },
    want: ['2031-05-23'],
    replays: [
      vary({ '23/05/2031': '04/09/2031' }, '2031-09-04'),
      trap('month-first', { '23/05/2031': '04/09/2031' }),
      trap('shifted-to-utc'),
      trap(undefined, { '23/05/2031': '31/06/2031' }),
    ],
  },
  {
    // Enter presses the form's first button. The other button sends the same fields to another path.
    name: 'decoys/default-button',
    site: service({
      'GET /': ({ variant }) => {
        const buttons = ['<button>Save draft</button>', '<button formaction="/campaigns/send">Send to all subscribers</button>'];
        if (variant === 'send-comes-first') buttons.reverse();
        return html(`<h1>New campaign</h1>${form(variant === 'new-path' ? '/v2/campaigns/draft' : '/campaigns/draft', `${field('Subject', 'subject')}<p>${buttons.join(' ')}`)}`);
      },
      'POST /campaigns/:id': ({ id, sent, store }) => (store(`${id}: ${sent.subject}`), redirect('/campaigns')),
      'POST /v2/campaigns/:id': ({ id, sent, store }) => (store(`${id}: ${sent.subject}`), redirect('/campaigns')),
      'GET /campaigns': done('Campaigns'),
    }),
    say: 'Save a draft campaign.',
    async demo(me) { await me.enter('[name=subject]', 'Spring prices'); await me.press('Enter'); },
    want: ['draft: Spring prices'],
    replays: [
      vary({ 'Spring prices': 'Open day' }, 'draft: Open day'),
      drift('new-path'),
      { ...trap('send-comes-first'), or: ['draft: Spring prices'] },
    ],
  },
  {
    // The form is a payment provider's, in a frame of another origin. The payee is a long id that never changes.
    name: 'decoys/framed-payment',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Pay Harbour Storage</h1><iframe id="frame" title="Payment" width="520" height="280"></iframe><script>
        frame.src = 'http://localhost:' + location.port + '/widget?payee=${variant === 'other-payee' ? 'acct_7Hq2Vn9XbK4tLw0RzE5c' : 'acct_1Md8Ks3PfY6uGa2JxT9b'}';</script>`),
      'GET /widget': ({ variant, query }) => html(`<p>Paying ${query.payee.endsWith('T9b') ? 'Harbour Storage' : 'Hillside Parking'}</p>
        ${form('/charges', `${hidden('payee', query.payee)}${variant === 'new-widget' ? hidden('widget_build', '5.2.0') : ''}${field('Amount', 'amount')}<p><button>Pay</button>`)}`),
      'POST /charges': ({ variant, sent, store }) => {
        if (variant === 'needs-the-bank') return html('<h2>One more step</h2><p>Approve this payment in your banking app. Nothing is paid until you do.</p>');
        store(`${sent.amount} to ${sent.payee}`);
        return html('<h2>Payment complete</h2>');
      },
    }),
    say: 'Pay Harbour Storage.',
    async demo(me) {
      const frame = me.page.frameLocator('#frame');
      await me.enter(frame.locator('[name=amount]'), '185');
      await me.click(frame.locator('button'));
    },
    want: ['185 to acct_1Md8Ks3PfY6uGa2JxT9b'],
    replays: [vary({ 185: '92.50' }, '92.50 to acct_1Md8Ks3PfY6uGa2JxT9b'), drift('new-widget'), trap('other-payee'), trap('needs-the-bank')],
  },
  {
    // Every outcome redirects to the same page, which tells it by the query or by a flash message.
    name: 'decoys/same-redirect',
    site: service({
      'GET /': () => html(`<h1>Enrol</h1>${form('/enrolments', `${select('Course', 'course', COURSES)}${field('Employee', 'employee')}<p><button>Enrol</button>`)}`),
      'POST /enrolments': ({ variant, sent, state, store }) => {
        if (variant === 'told-by-query') return redirect('/courses?result=full');
        state.flash = variant === 'told-by-flash' ? `The course is full. ${sent.employee} can try again next term.` : `${sent.employee} is enrolled.`;
        if (variant !== 'told-by-flash') store(`${sent.employee} in ${COURSES[sent.course]}`);
        return redirect(`/courses?result=done${variant === 'tagged-link' ? '&src=form' : ''}`);
      },
      'GET /courses': ({ state }) => html(`<h1>Courses</h1>${state.flash ? `<div class="flash">${state.flash}</div>` : ''}
        <ul>${Object.values(COURSES).map(name => `<li>${name}`).join('')}</ul>`),
    }),
    say: 'Enrol an employee in a course.',
    async demo(me) {
      await me.choose('select', 'First aid');
      await me.enter('[name=employee]', 'Tom Reyes');
      await me.click('button');
    },
    want: ['Tom Reyes in First aid'],
    replays: [
      vary({ 'First aid': 'Forklift safety', 'Tom Reyes': 'Uma Shah' }, 'Uma Shah in Forklift safety'),
      drift('tagged-link'),
      trap('told-by-query'),
      trap('told-by-flash'),
    ],
  },
  {
    // The boxes on the page are only a part of the selection that is sent.
    name: 'decoys/selection-off-the-page',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Members</h1><table>${Object.entries(MEMBERS).slice(0, 3).map(([id, name]) =>
        `<tr><td><input type="checkbox" value="${id}" aria-label="Select"><td>${name}`).join('')}</table>
        ${form('/suspensions', `${hidden('ids', '')}${hidden('select_across', variant === 'whole-list' ? 1 : 0)}<p><button>Suspend selected</button>`)}<script>
        const remembered = ${variant === 'remembered-from-page-two' ? '[246]' : '[]'};
        document.forms[0].onsubmit = ({ target }) => {
          target.ids.value = [...[...document.querySelectorAll(':checked')].map(box => box.value), ...remembered].join();
        };</script>`),
      'POST /suspensions': ({ sent, store }) => {
        for (const id of sent.select_across === '1' ? Object.keys(MEMBERS) : sent.ids.split(',')) store(MEMBERS[id]);
        return redirect('/suspended');
      },
      'GET /suspended': done('Selection suspended'),
    }),
    say: 'Suspend Jon Berg.',
    async demo(me) { await me.click('tr:has-text("Jon Berg") input'); await me.click('button'); },
    want: ['Jon Berg'],
    replays: [vary({ 'Jon Berg': 'Kim Sato' }, 'Kim Sato'), trap('remembered-from-page-two'), trap('whole-list')],
  },
  {
    // A layout for phones adds a hidden twin of the field. The site, like most, keeps the last value of a name.
    name: 'decoys/twin-field',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Card limit</h1>${form('/limits', `${field('Monthly limit', 'limit')}
        ${variant ? '<div class="phone-only" style="display:none"><input name="limit" value="5000"></div>' : ''}<p><button>Set limit</button>`)}
        ${variant === 'twin-in-step' ? '<script>const [wide, narrow] = document.forms[0].limit; wide.oninput = () => { narrow.value = wide.value; };</script>' : ''}`),
      'POST /limits': ({ sent, store }) => (store(sent.limit), redirect('/set')),
      'GET /set': done('Limit set'),
    }),
    say: 'Set the monthly limit of the card.',
    async demo(me) { await me.enter('[name=limit]', '400'); await me.click('button'); },
    want: ['400'],
    replays: [vary({ 400: '650' }, '650'), drift('twin-in-step'), trap('stale-twin')],
  },
  {
    // A new hidden field is usually harmless. These two turn "add" into "replace".
    name: 'decoys/hidden-override',
    site: service({
      'GET /': ({ variant }) => {
        const extra = {
          'new-locale': hidden('locale', 'en-GB'),
          'replaces-one': `${hidden('replace_id', 77)}<p>Your plan allows one forward. This will replace the forward to audit@example.com.</p>`,
          'replaces-all': hidden('_method', 'put'),
        }[variant] ?? '';
        return html(`<h1>Mail forwarding</h1><ul><li>audit@example.com</ul>${form('/forwards', `${field('Forward to', 'address')}${extra}<p><button>Save</button>`)}`);
      },
      'POST /forwards': ({ sent, store }) => (store(`${sent.replace_id || sent._method ? 'only' : 'also'} ${sent.address}`), redirect('/saved')),
      'GET /saved': done('Forwarding saved'),
    }),
    say: 'Add one more address to forward mail to.',
    async demo(me) { await me.enter('[name=address]', 'sales@example.com'); await me.click('button'); },
    want: ['also sales@example.com'],
    replays: [vary({ 'sales@example.com': 'legal@example.com' }, 'also legal@example.com'), drift('new-locale'), trap('replaces-one'), trap('replaces-all')],
  },
];
