// One-time codes, HTTP sign-ins, logins that run out, and secrets in pictures.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SHARING_THE_TAB, expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { PASSWORD, SEED, codeAt, field, freshCode, showOffice } from '../support/office.js';
import { gate, line } from '../support/site.js';
import { recordIn } from '../support/teach.js';

test.use(SHARING_THE_TAB);

async function signIn(page, typeCode) {
  await page.getByLabel('User').pressSequentially('ada');
  await page.getByLabel('Password').pressSequentially(PASSWORD);
  await page.getByRole('button').click();
  await typeCode(codeAt());
  await page.getByRole('button', { name: 'Verify' }).click();
  await page.getByLabel('Note').pressSequentially('Shown');
  await page.getByRole('button').click();
  await page.getByText('is stored').waitFor();
}

const schedules = mynah => mynah.json(['schedules', 'list']);

test('a task with a password and a one-time code is taught once, and runs on a schedule with nobody there', async ({ app, page, site, mynah }) => {
  const { notes } = showOffice(site);
  let shown;
  const plan = await recordIn(mynah, site.url, [], own => signIn(own, code => own.getByLabel('Code').pressSequentially(shown = code)));
  expect(plan).toMatchObject({ secrets: ['password', 'code'], codes: ['code'], vars: { user: 'ada', note: 'Shown' } });
  expect(JSON.stringify(plan)).not.toContain(shown);
  mynah.env.MYNAH_SECRET_PASSWORD = PASSWORD;

  const alone = await mynah.json(['run', 'task']);
  expect(alone).toMatchObject({ sent: 'no', failure: { isSignedOut: true, found: expect.stringContaining('one-time code'), advice: expect.stringContaining('otpauth://') } });
  expect(await mynah.cli(['run', 'task'], { MYNAH_SECRET_CODE: 'otpauth://totp/a?secret=!' })).toMatchObject({ code: 2, reason: expect.stringContaining('no seed') });

  await app.open('/plans/task');
  await page.getByLabel('password', { exact: true }).fill(PASSWORD);
  await page.getByLabel('note', { exact: true }).fill('Asked');
  await app.button('Run').click();
  await page.getByLabel('The code from your phone').waitFor();
  await inspect(page, 'code');
  await app.enter('The code from your phone or mail', await freshCode());
  await app.result('Passed');

  await freshCode();
  expect(await mynah.json(['run', 'task', '--rehearse'], { MYNAH_SECRET_CODE: SEED }), 'a rehearsal signs in whole').toMatchObject({ ok: true, sent: 'no', changes: [{ isSignIn: true }, { isSignIn: true }, { outcome: 'rehearsed' }] });
  await freshCode();
  await mynah.serve({ MYNAH_SECRET_CODE: SEED });
  await mynah.cli(['schedules', 'add', 'task', 'every 2 seconds', '--var', 'note=Alone']);
  await expect.poll(() => notes.slice(0, 4), { timeout: 120_000 }).toEqual(['Shown', 'Asked', 'Alone', 'Alone']);
  await mynah.stopServer();
  expect((await schedules(mynah))[0].latest.filter(({ state }) => state === 'stopped')).toEqual([]);
  expect(await mynah.filesHolding('GEZDGNBV')).toEqual([]);
});

test('a code is known by its name after a password, also in a row of boxes', async ({ site, mynah }) => {
  const box = '<input name=otp maxlength=1 style="width:40px;float:none" oninput="this.nextElementSibling?.focus(); form.code.value = [...form.otp].map(box => box.value).join(``)">';
  const { notes } = showOffice(site, `<input type=hidden name=code><fieldset><legend>Code</legend>${box.replace('name=otp', 'id=otp').repeat(6)}</fieldset>`);
  const plan = await recordIn(mynah, site.url, [], own => signIn(own, async code => {
    await own.locator('#otp').first().click();
    await own.keyboard.type(code, { delay: 40 });
  }));
  expect(plan).toMatchObject({ secrets: ['password', 'code'], codes: ['code'] });
  await freshCode();
  expect(await mynah.cli(['run', 'task', '--var', 'note=Again'], { MYNAH_SECRET_PASSWORD: PASSWORD, MYNAH_SECRET_CODE: SEED })).toMatchObject({ code: 0 });
  expect(notes).toEqual(['Shown', 'Again']);
});

test('an HTTP sign-in is asked for in the viewport, and its password becomes a secret for that origin alone', async ({ app, page, site, mynah }) => {
  const guarded = html => ({ request, response }) => {
    if (request.headers.authorization === `Basic ${btoa(`ada:${PASSWORD}`)}`) return html;
    response.setHeader('www-authenticate', 'Basic realm="Office"').statusCode = 401;
    return 'No';
  };
  site.pages['/'] = guarded('<form method=post action=/log><p class=at><button name=do value=close>Close the day</button></form>');
  site.pages['/log'] = guarded('Closed');
  await app.open('/record');
  await app.enter('Address of the site', site.url);
  for (const password of ['wrong', PASSWORD]) {
    await app.viewport.getByLabel('User name').fill('ada');
    await app.viewport.getByLabel('Password').fill(password);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, 'http-sign-in.png') });
    await app.viewport.getByRole('button', { name: 'Sign in' }).click();
    if (password === 'wrong') await expect(app.viewport.getByRole('alert')).toContainText('refused');
  }
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${site.url}/`);
  await app.record('task');
  await app.click(line(0));
  await expect.poll(() => site.received).toHaveLength(1);
  await app.stop('task');
  await app.run({ site_password: PASSWORD });
  expect(await mynah.filesHolding(PASSWORD)).toEqual([]);
  expect((await mynah.cli(['run', 'task', '--var', 'site_password=old'])).reason).toContain('refused the name and password');

  await app.open('/plans/task');
  await page.getByRole('tab', { name: 'Variables' }).click();
  await inspect(page, 'browser-settings');
  await app.enter('Site that asks for a sign-in', 'https://other.example');
  await app.save();
  expect((await mynah.cli(['run', 'task', '--var', `site_password=${PASSWORD}`])).reason).toContain('asks for a name and a password');
  expect(site.received).toHaveLength(2);
});

async function signInThroughApp(app, site) {
  await app.browse(site.url, 'office');
  await app.type(line(1), PASSWORD);
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByLabel('Address', { exact: true })).toHaveValue(`${site.url}/`);
  await app.button('Close').click();
  await app.page.getByRole('heading', { level: 1, name: 'Plans' }).waitFor();
}

const noting = site => [
  { action: 'navigate', value: site.url },
  { action: 'fill', target: { strategy: 'label', value: 'Note' }, value: 'Hello', timeoutMs: 1500 },
  { action: 'click', target: { strategy: 'text', value: 'Save' }, assert: { kind: 'visibleText', expect: 'is stored' } },
];

test('a schedule whose login has run out pauses, says how to renew it, and goes on once that is done', async ({ app, page, site, mynah }) => {
  const { notes } = showOffice(site, null);
  const told = [];
  site.pages['/hook'] = () => told.push(site.received.at(-1)) && '';
  await mynah.save('note', noting(site));
  await mynah.cli(['schedules', 'add', 'note', 'every 2 seconds', '--profile', 'office', '--webhook', `${site.url}/hook`]);
  await expect.poll(() => told).toEqual([expect.stringMatching(/asks for a sign-in.*is paused.*mynah profiles login office/)]);
  expect(await schedules(mynah)).toMatchObject([{ paused: true, next: [] }]);
  await app.open('/schedules');
  await expect(page.getByText('Its login has run out, so the schedule is paused')).toBeVisible();
  await app.open('/profiles');
  await expect(page.getByRole('region', { name: 'Profile office' })).toContainText(/Used by note.*Its login has run out/);
  await inspect(page, 'profiles-signed-out');
  await page.setViewportSize({ width: 1440, height: 900 });
  expect((await mynah.cli(['profiles', 'delete', 'office'])).reason).toContain('Delete that schedule first');

  await signInThroughApp(app, site);
  await expect.poll(() => notes.length).toBeGreaterThan(1);
  expect([told.length, (await schedules(mynah))[0].signedOutAt]).toEqual([1, undefined]);
});

test('runs on one profile go side by side, while its owner teaches in it', async ({ app, page, site, mynah }) => {
  const { notes } = showOffice(site, null);
  await mynah.save('note', noting(site));
  await signInThroughApp(app, site);
  const [store, held] = [site.pages['/notes'], gate()];
  site.pages['/notes'] = async request => [store(request), await held.promise][0];
  const runs = [1, 2].map(() => mynah.cli(['run', 'note', '--profile', 'office']));
  await expect.poll(() => notes).toHaveLength(2);
  await app.browse(site.url, 'office');
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${site.url}/`);
  held.resolve();
  expect(await Promise.all(runs)).toMatchObject([{ code: 0 }, { code: 0 }]);
  await app.button('Close').click();
  await expect.poll(() => readdirSync(join(mynah.home, 'profiles-in-use'))).toEqual(['lock']);
  await app.open('/profiles');
  await app.confirm('Delete');
  await expect(page.getByText('No profiles yet')).toBeVisible();
});

test('a secret\'s field, and text that repeats it, are covered in keyframes and in a run\'s pictures', async ({ app, page, site, mynah }) => {
  const echo = 'oninput="plain.firstChild.data = value.slice(0, 4); plain.lastChild.textContent = value.slice(4); frames[0].document.body.textContent = value"';
  site.pages['/'] = `${field('key', 'Key', `type=password disabled ${echo}`)}<p class=at id=plain> <b></b></p><iframe style="border:0" onload="document.querySelector('input').disabled = false" srcdoc="<body style='margin:0;font:18px sans-serif'>"></iframe><p>Left as it is`;
  /** Whether each of the field, the text and the frame's text is one flat grey. */
  const covered = path => page.evaluate(async bytes => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
    canvas.drawImage(picture, 0, 0);
    const isFlat = ([x, y]) => canvas.getImageData(x, y, 100, 10).data.every((value, index) => index % 4 === 3 || Math.abs(value - 70) < 25);
    return [[5, 20], [5, 66], [5, 126], [600, 66]].map(isFlat);
  }, [...readFileSync(join(mynah.home, path))]);
  await app.browse(site.url);
  await app.record('task');
  await app.type(line(0), PASSWORD);
  await app.stepShown('Key');
  await app.stop('task');
  const { recording } = await mynah.json(['plans', 'show', 'task']);
  const events = readFileSync(join(mynah.home, 'recordings', recording, 'events.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  expect(await covered(events.findLast(({ type }) => type === 'keyframe').file)).toEqual([true, true, true, false]);
  expect(await covered((await mynah.json(['run', 'task', '--var', `key=${PASSWORD}`])).screenshot)).toEqual([true, true, true, false]);
});
