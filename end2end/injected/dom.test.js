import { css, expect, invoices, test } from './harness.js';

test('a field is named by its label, however the page gives it', async ({ tab }) => {
  await tab.open(
    `
    <div><label for="stated">Email *</label><input id="stated"></div>
    <div><span id="title">Phone</span><input id="linked" aria-labelledby="title"></div>
    <div>City: <input id="beside"></div>
    <div><input id="box" type="checkbox"> Remember me</div>
    <form><input id="hinted" placeholder="Search"></form>`,
    'agent',
  );
  const names = { stated: 'Email', linked: 'Phone', beside: 'City', box: 'Remember me', hinted: 'Search' };
  for (const [id, name] of Object.entries(names)) expect((await tab.call('inspect', css(`#${id}`))).name).toBe(name);
});

test('a button is named by its shown text, its picture or its icon', async ({ tab }) => {
  await tab.open(
    `
    <button id="text">Save <span hidden>draft</span></button>
    <button id="picture"><img alt="Print"></button>
    <button id="icon"><svg><use href="#trash"/></svg></button>`,
    'agent',
  );
  const names = { text: 'Save', picture: 'Print', icon: 'trash' };
  for (const [id, name] of Object.entries(names)) expect((await tab.call('inspect', css(`#${id}`))).name).toBe(name);
});

test('an element knows its section and its column', async ({ tab }) => {
  await tab.open(`<h2>Invoices</h2>${invoices()}`, 'agent');
  expect(await tab.call('inspect', css('#pay-1'))).toMatchObject({ section: 'Invoices', column: 'Actions' });
});

test('a selector leaves out generated names and states', async ({ tab }) => {
  const { locators } = await tab.demonstrate(
    '<button id="b-4711" class="primary is-active css-1x2y">Go</button>',
    'button',
  );
  expect(locators.at(-1)).toEqual({ strategy: 'css', value: 'body > button.primary' });
});

test('errors are told by their words and their place, and a status in a table is none', async ({ tab }) => {
  await tab.open(`
    <p role="alert">Speichern fehlgeschlagen</p> <p class="error">Pick a day</p> <p>Sorry for the wait</p>
    <p role="alert" hidden>Invalid</p> <p role="status">Saved</p> ${invoices([['Acme', 'Failed']])}`);
  expect(await tab.call('aftermath')).toEqual([
    { text: 'Speichern fehlgeschlagen', sure: true, placed: true },
    { text: 'Sorry for the wait', sure: false, placed: false },
    { text: 'Pick a day', sure: false, placed: true },
  ]);
});

test('a painted switch tells its state by its text or class', async ({ tab }) => {
  await tab.open(
    '<div id="a">On</div> <div id="b" class="switch active">Mail</div> <div id="c" class="switch">Post</div>',
  );
  for (const [id, checked] of Object.entries({ a: true, b: true, c: false }))
    expect(await tab.seek(css(`#${id}`))).toMatchObject({ checked });
});
