// A batch's rows share a browser and a sign-in and nothing else, and can go side by side or at a pace.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { showForm } from '../support/chores.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { PASSWORD, showOffice } from '../support/office.js';
import { resultsOf } from '../support/results.js';
import { gate } from '../support/site.js';
import { recordIn } from '../support/teach.js';

function sheet(mynah, names) {
  writeFileSync(join(mynah.folder, 'rows.csv'), `name,post_code\n${names.map(name => `${name},1\n`).join('')}`);
  return ['batch', 'send', 'rows.csv'];
}

/** Each launched browser has a temporary folder. */
const browsers = mynah => readdirSync(mynah.temp).filter(name => name.startsWith('mynah-'));

test('rows share one browser, find nothing that another has left in it, and send nothing as they close', async ({ app, mynah, site }) => {
  await showForm(app.mynah, site);
  await mynah.stopServer();
  const [form, answer, launched] = [site.pages['/'], site.pages['/sent'], new Set()];
  let visits = 0;
  site.pages['/'] = ({ request, response }) => response.setHeader('cache-control', 'max-age=600') && `${form}<script>
    const left = [${JSON.stringify(request.headers.cookie ?? '')}, localStorage.own, sessionStorage.own].join('');
    document.forms[0].insertAdjacentHTML('beforeend', '<input type=hidden name=left value="' + left + '"><input type=hidden name=visit value=${++visits}>');
    document.cookie = localStorage.own = sessionStorage.own = 'left=1'</script>`;
  site.pages['/sent'] = request => {
    browsers(mynah).forEach(name => launched.add(name));
    return `${answer(request)}<script>for (const type of ['beforeunload', 'visibilitychange', 'pagehide', 'unload']) addEventListener(type, () => navigator.sendBeacon('/late', type))</script>`;
  };
  expect(await mynah.cli(sheet(mynah, [...'abc']))).toMatchObject({ code: 0 });
  expect(site.received).toEqual([...'abc'].map((name, index) => ({ name, code: '1', left: '', visit: String(index + 1) })));
  expect([launched.size, browsers(mynah)]).toEqual([1, []]);
});

test('a batch signs in once for each account', async ({ mynah, site }) => {
  const { notes, sessions } = showOffice(site, null);
  await recordIn(mynah, site.url, [], async page => {
    await page.getByLabel('User').pressSequentially('ada');
    await page.getByLabel('Password').pressSequentially(PASSWORD);
    await page.getByRole('button').click();
    await page.getByLabel('Note').pressSequentially('Shown');
    await page.getByRole('button').click();
    await page.getByText('is stored').waitFor();
  });
  const [store, cookies] = [site.pages['/notes'], []];
  site.pages['/notes'] = request => {
    cookies.push(request.request.headers.cookie.replace(/=[^;]*/g, ''));
    request.response.setHeader('set-cookie', 'basket=full');
    return store(request);
  };
  site.received.length = 0;
  writeFileSync(join(mynah.folder, 'rows.csv'), 'user,note\nbo,One\nbo,Two\nbo,Three\ncy,Four\ncy,Five\n');
  expect(await mynah.cli(['batch', 'task', 'rows.csv'], { MYNAH_SECRET_PASSWORD: PASSWORD })).toMatchObject({ code: 0 });
  expect(site.received.map(({ user, note }) => user ?? note)).toEqual(['bo', 'One', 'Two', 'Three', 'cy', 'Four', 'Five']);
  expect([notes.length, sessions.size, cookies]).toEqual([6, 3, Array(5).fill('id')]);
});

test('rows go side by side, and their results keep the sheet\'s order', async ({ app, mynah, site }) => {
  await showForm(app.mynah, site);
  const [answer, all] = [site.pages['/sent'], gate()];
  // None is answered until three are there.
  site.pages['/sent'] = async request => {
    if (site.received.length === 3) all.resolve();
    await all.promise;
    return answer(request);
  };
  const names = ['a', 'bad', 'c', 'd', 'e'];
  expect((await mynah.cli([...sheet(mynah, names), '--jobs', '3'])).reason).toContain('4 of 5 rows passed, 1 failed');
  expect(resultsOf(mynah, 'rows.csv').map(({ name, status }) => `${name} ${status}`)).toEqual(names.map(name => `${name} ${name === 'bad' ? 'stopped' : 'passed'}`));
  expect(site.received.map(({ name }) => name).sort()).toEqual(names);
  for (const flags of [['--jobs', '0'], ['--jobs', '17'], ['--pace', '0'], ['--pace', 'NaN']]) expect((await mynah.cli([...sheet(mynah, ['f']), ...flags])).code, flags.join(' ')).toBe(2);
});

test('a pace holds rows back, and the app shows the rate and the time left', async ({ app, page, mynah, site }) => {
  await showForm(mynah, site);
  await app.open('/plans/send');
  await page.getByRole('tab', { name: 'Batch' }).click();
  await page.getByLabel('Choose a sheet').setInputFiles(join(mynah.folder, sheet(mynah, [...'abc']).at(-1)));
  await page.getByLabel('Rows side by side').selectOption('2');
  await page.getByLabel('Most rows a minute').fill('0.01');
  await inspect(page, 'tempo');
  await app.button('Run every row').click();
  await expect(page.getByText('about 3 h 20 min left')).toBeVisible();
  await inspect(page, 'rate');
  await app.button('Pause').click();
  await expect(page.getByLabel('Most rows a minute')).toHaveValue('0.01');
  expect(site.received).toHaveLength(1);
  await page.getByLabel('Most rows a minute').fill('');
  await app.button('Resume').click();
  await expect(page.getByText('3 of 3 rows passed')).toBeVisible();
});
