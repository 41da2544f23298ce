// Further MiniWoB++ tasks whose instructions differ only in their values.
import { task } from '../lib/miniwob.mjs';

const exactly = (tag, text) => `${tag}:text-is("${text}")`;
const thread = sender => `.email-thread:has(${exactly('.email-sender', sender)})`;
const post = user => `.media:has(${exactly('.username', user)})`;
const submitting = demo => async (me, ...values) => {
  await demo(me, ...values);
  await me.click('#area button:last-of-type');
};

/** For a task whose field holds the instruction's value in another form. */
const holding = (trial, held) => ({
  ...trial,
  async prepare() {
    const prepared = await trial.prepare();
    const convert = values => Object.fromEntries(Object.entries(values).map(pair => pair.map(held)));
    return { ...prepared, replays: prepared.replays.map(replay => ({ ...replay, values: convert(replay.values) })) };
  },
});

async function openUntilShown(me, openers, wanted) {
  for (const opener of await me.page.locator(openers).all()) {
    if (await me.page.locator(wanted).first().isVisible()) break;
    await me.click(opener);
    await me.pause(500);
  }
  await me.click(wanted);
}

async function slideTo(me, number) {
  await me.click('.ui-slider-handle');
  const gap = Number(number) - Number(await me.page.textContent('#val'));
  await me.press(...Array(Math.abs(gap)).fill(gap > 0 ? 'ArrowRight' : 'ArrowLeft'));
}

export default [
  task('click-tab', /on (Tab #\d)/, (me, tab) => me.click(exactly('a', tab))),
  task('click-tab-2', /link "(.+)"/, (me, word) => openUntilShown(me, '[role=tab]', exactly('.alink', word)), { among: '.alink' }),
  task('click-collapsible-2', /link "(.+)"/, (me, word) => openUntilShown(me, 'h3', exactly('.alink', word)), { among: '.alink' }),
  task('click-dialog', /Close/, me => me.click('.ui-dialog-titlebar-close')),
  task('click-dialog-2', /labeled "(OK|Cancel)"/, (me, label) => me.click(exactly('button', label))),
  task('click-button-sequence', /ONE/, async me => {
    await me.click('#subbtn', { position: { x: 3, y: 3 } });
    await me.click('#subbtn2');
  }),
  task('click-checkboxes', /Select (\w+), (\w+) and/, submitting(async (me, ...labels) => {
    for (const label of labels) await me.click(me.page.getByLabel(label, { exact: true }));
  })),
  task('click-scroll-list', /Select ([^,]+) from/, submitting((me, label) => me.click(exactly('option', label)))),
  task('click-menu', /Select (\w+)>(\w+)$/, async (me, outer, inner) => {
    await me.hover(exactly('[role=menuitem]', outer));
    await me.pause(600);
    await me.click(exactly('[role=menuitem]', inner));
  }),
  task('unicode-test', /"(.+)" button/, (me, label) => me.click(exactly('button', label)), { among: '#area button' }),
  task('enter-text-dynamic', /"(.+)"/, submitting((me, text) => me.enter('#tt', text))),
  task('enter-password', /"(.+)"/, submitting(async (me, password) => {
    await me.enter('#password', password);
    await me.enter('#verify', password);
  }), { secretAt: 0 }),
  holding(task('enter-date', /Enter (\S+)/, submitting(async (me, date) => {
    await me.click('#tt', { position: { x: 8, y: 8 } });
    await me.type(date.replaceAll('/', ''));
  })), date => date.replace(/(..).(..).(....)/, '$3-$1-$2')),
  task('choose-date', /Select (\S+)/, submitting(async (me, date) => {
    const [month, day] = date.split('/').map(Number);
    await me.click('#datepicker');
    await me.pause(500);
    for (let shown = 12; shown > month; shown--) await me.click('.ui-datepicker-prev');
    await me.click(exactly('.ui-datepicker-calendar a', day));
    await me.pause(500);
  })),
  task('use-slider', /Select (\S+)/, submitting(slideTo)),
  task('use-spinner', /Select (-?[1-9]\d*)/, submitting(async (me, number) => {
    for (let i = 0; i < Math.abs(number); i++) await me.click(number > 0 ? '.ui-spinner-up' : '.ui-spinner-down');
  })),
  task('form-sequence', /Select (\S+) with the slider, click the 2nd/, submitting(async (me, number) => {
    await slideTo(me, number);
    await me.click('#checkbox-2');
  })),
  task('form-sequence-2', /3rd radio button and enter the number "(.+)" into the 2nd/, submitting(async (me, number) => {
    await me.click('[type=radio][value="3"]');
    await me.enter('#input-2', number);
  })),
  task('form-sequence-3', /Choose (.+) from.*"(.+)"/, async (me, height, answer) => {
    await me.click('.selectric');
    await me.click(exactly('li', height));
    await me.click(exactly('button', answer));
  }),
  task('navigate-tree', /named "(.+)"/, (me, name) => openUntilShown(me, '.hitarea', exactly('#tree span', name)), { among: '#tree span' }),
  task('read-table', /value of (.+) into/, submitting(async (me, key) => {
    await me.click(`${exactly('td', key)} + td`, { clickCount: 3 });
    await me.press('Control+c');
    await me.click('#tt');
    await me.press('Control+v');
  })),
  task('copy-paste-2', /the 2nd/, submitting(async me => {
    await me.click('#text-2');
    await me.press('Control+a', 'Control+c');
    await me.click('#answer-input');
    await me.press('Control+v');
  })),
  task('email-inbox-delete', /by (.+) and/, (me, sender) => me.click(`${thread(sender)} .trash`), { among: '.email-sender' }),
  task('email-inbox-important', /by (.+) and/, (me, sender) => me.click(`${thread(sender)} .star`), { among: '.email-sender' }),
  task('email-inbox-reply', /by (.+) and.*"(.+)"/, async (me, sender, text) => {
    await me.click(thread(sender));
    await me.click('.email-reply');
    await me.enter('#reply-text', text);
    await me.click('#send-reply');
  }, { among: '.email-sender' }),
  task('social-media', /user (.+), click on the "Block"/, async (me, user) => {
    await me.click(`${post(user)} .more`);
    await me.click(`${post(user)} .block-user`);
  }, { among: '.username' }),
  task('multi-layouts', /for (.+) movies directed by (.+) from year (\d+)/, async (me, ...values) => {
    for (const [index, label] of ['Genre', 'Director', 'Year'].entries()) {
      await me.enter(me.page.locator('#area :is(tr, p, div):has(input)').filter({ hasText: label }).last().locator('input'), values[index]);
    }
    await me.click('#area :is(button, .final, .ui-submit)');
  }),
  task('phone-book', /Find (.+) in the contact book and click on their email/, async (me, name) => {
    while (await me.page.textContent('.name') !== name) await me.click('.next a');
    await me.click('a.email');
  }),
  task('sign-agreement', /^Scroll.*"(.+)" then press "(.+)"/, async (me, name, label) => {
    await me.hover('textarea');
    await me.page.mouse.wheel(0, 5000);
    await me.pause(600);
    await me.enter('#name', name);
    await me.click(exactly('button', label));
  }),
  task('scroll-text-2', /bottom/, submitting(async me => {
    await me.hover('textarea');
    await me.page.mouse.wheel(0, 5000);
    await me.pause(600);
  })),
  task('drag-box', /Drag/, submitting(async me => me.drag(await me.point('#draggableSmall'), await me.point('#draggableLarge')))),
  task('drag-items', /Drag (\w+) to the top/, async (me, name) => me.drag(await me.point(exactly('li div', name)), await me.point('#sortable li', 0.5, 0.05))),
  task('focus-text', /Focus/, me => me.click('#tt')),
];
