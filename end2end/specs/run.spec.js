// Running plans in the web app.
import { expect, test } from '../support/fixtures.js';
import { TICKING } from '../support/site.js';
import { recordIn } from '../support/teach.js';

const button = name => ({ strategy: 'role', role: 'button', name });

/** The colour in the middle of the viewport, with each channel either full or empty. */
const colourShown = app => app.viewport.locator('canvas').evaluate(canvas => {
  const pixel = new OffscreenCanvas(1, 1).getContext('2d');
  pixel.drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
  return `#${[...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)].map(level => (level > 127 ? 'f' : '0')).join('')}`;
});

test('a newcomer runs the example plan with other values', async ({ app, page }) => {
  await app.open('/');
  await page.getByRole('link', { name: 'order-tea' }).click();
  await app.run({ tea: 'Rooibos', packets: '3' });
  await expect(page.locator('[data-state=passed]')).toHaveCount(6);
  await expect(page.getByText('Click Order in the row of Rooibos')).toBeVisible();
  await page.getByRole('link', { name: 'Runs' }).click();
  await expect(page.getByRole('row', { name: /Rooibos.*Passed/ })).toBeVisible();
});

test('a stop names the step, what was sought and what was there, with a picture', async ({ app, page, site, mynah }) => {
  site.pages['/'] = '<button>Refund &lt;b&gt;all&lt;/b&gt;</button>';
  await mynah.save('pay', [{ action: 'navigate', value: site.url }, { action: 'click', title: 'Press Pay', target: button('Pay'), timeoutMs: 500 }]);
  await app.open('/plans/pay');
  await app.run({}, 'Stopped');
  await expect(page.getByRole('alert')).toContainText(/Stopped at: Press Pay.*Sought.*Pay.*Found.*Refund <b>all<\/b>/);
  await app.button('End the run').click();
  await expect.poll(() => page.getByAltText('The page at the end of the run').evaluate(image => image.naturalWidth)).toBe(1440);
});

test('a heal is shown with its evidence, and offered as a revision', async ({ app, page, site, mynah }) => {
  const show = label => {
    site.pages['/'] = `<button onclick="out.textContent = 'It was saved'">${label}</button><p id=out role=status></p>`;
  };
  show('Save');
  await recordIn(mynah, site.url, [], tab => tab.click('button'));
  show('Save changes');
  await app.open('/plans/task');
  await app.run();
  await expect(page.getByText('Healed: Took “Save changes” for “Save”')).toBeVisible();
  await app.button('Update the plan').click();
  await expect(page.getByText('The plan is updated.')).toBeVisible();
  expect(await mynah.cli(['run', 'task'])).toMatchObject({ code: 0, stderr: expect.not.stringContaining('Healed') });
});

test('a run is watched live, survives a reload, and can be aborted', async ({ app, page, site, mynah }) => {
  site.pages['/'] = `${TICKING}<script>setInterval(async () => { document.body.style.background = (await fetch('/colour')).headers.get('colour') }, 100)</script>`;
  site.pages['/colour'] = '';
  await mynah.save('wait', [{ action: 'navigate', value: site.url }, { action: 'click', target: button('Never'), timeoutMs: 600_000 }]);
  await app.open('/plans/wait');
  await app.run({}, 'Running');
  await expect(page.locator('[data-state=passed]')).toHaveCount(1);
  await page.reload();
  await expect(page.locator('[data-state=passed]')).toHaveCount(1);
  await expect(page.locator('[data-state=running]')).toHaveCount(1);
  for (const colour of ['#f00', '#0f0', '#00f', '#ff0', '#0ff', '#f0f']) {
    site.pages['/colour'] = ({ response }) => response.setHeader('colour', colour) && '';
    await expect.poll(() => colourShown(app)).toBe(colour);
  }
  await page.getByText('Run details').click();
  await expect(page.getByText(/Viewport: \d+ frames a second/).first()).toBeVisible();
  await app.button('Abort').click();
  await expect(page.locator('.page-head .badge')).toHaveText('Aborted');
});

test('a late listener gets every event of a run', async ({ app, page, mynah }) => {
  await app.open('/');
  const { runId } = (await mynah.post('runs/start', { plan: 'order-tea' })).body;
  const listen = () => page.evaluate(path => new Promise(resolve => {
    const events = [];
    const socket = new WebSocket(path);
    socket.onmessage = ({ data }) => typeof data === 'string' && events.push(JSON.parse(data));
    socket.onclose = () => resolve(events);
  }), `/runs/${runId}/stream`);
  const live = await listen();
  expect(live.slice(0, 4).map(event => event.type)).toEqual(['run_started', 'step_started', 'action_applied', 'assert_passed']);
  expect([live[0], live.at(-1)]).toEqual([{ type: 'run_started', runId }, { type: 'run_finished', ok: true }]);
  expect(await listen()).toEqual(live);
});

test('a plan is deleted after a question, and the library says when it is empty', async ({ app, page }) => {
  await app.open('/plans/order-tea');
  await app.button('Delete').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByRole('heading', { name: 'No plans yet' })).toBeVisible();
  await app.open('/plans/order-tea');
  await expect(page.getByText('There is no plan named “order-tea”')).toBeVisible();
});

test('a check finds text in and around a long list, and not what is hidden there or split by it', async ({ site, mynah }) => {
  const cells = { 300: '<td>Globex<td><b>Pa</b>id', 301: '<td>Initech<td hidden>Paid', 302: '<td>Hooli<td><span><template shadowrootmode=open>Paid</template></span>' };
  site.pages['/'] = `<p>Refund</p><table>${Array.from({ length: 600 }, (_, i) => `<tr>${cells[i] ?? `<td>Vendor ${i}<td>Open`}`).join('')}</table><p>sent</p>`;
  await mynah.serve();
  const says = async text => {
    await mynah.save(text, [{ action: 'navigate', value: site.url, assert: { kind: 'visibleText', expect: text, timeoutMs: 300 } }]);
    return (await mynah.cli(['run', text])).code === 0;
  };
  for (const text of ['Refund', 'globex paid', 'Hooli Paid']) expect(await says(text), text).toBe(true);
  for (const text of ['Initech Paid', 'Refund sent']) expect(await says(text), text).toBe(false);
});
