// Recipes in the frago format, the examples, and plans that call them.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { planOf } from '../support/mynah.js';

const SCRIPTS = { 'chrome-js': 'recipe.js', python: 'recipe.py', shell: 'recipe.sh' };
const GREETING = 'inputs:\n  who:\n    type: string\n    required: true\n    description: Whom to greet\n  times:\n    type: number\n    required: false\n    default: 2\n';
const GREET = 'import json, sys\np = json.loads(sys.argv[1])\nprint("working", file=sys.stderr)\nprint(json.dumps({"text": ("Hello " + p["who"] + "!") * p["times"]}))';

function addRecipe(root, name, runtime, script, more = '') {
  const [type, kind] = more.includes('dependencies') ? ['workflow', 'workflows'] : ['atomic', 'atomic/system'];
  const folder = join(root, 'recipes', kind, name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'recipe.md'), `---\nname: ${name}\ntype: ${type}\nruntime: ${runtime}\nversion: "1.0"\ndescription: The recipe ${name}\nuse_cases:\n  - Testing\noutput_targets: [stdout, file, clipboard]\nsystem_packages: true\n${more}---\n# Notes`);
  writeFileSync(join(folder, SCRIPTS[runtime]), script);
}

const run = (mynah, name, params = {}, ...flags) => mynah.data('recipe', 'run', name, '--params', JSON.stringify(params), ...flags);

test('recipes run in each runtime, call each other, and hide each other in order', async ({ mynah }) => {
  addRecipe(mynah.home, 'greet', 'python', GREET, GREETING);
  addRecipe(mynah.home, 'flow', 'python', 'import json\nfrom frago.recipes import RecipeRunner\nprint(json.dumps(RecipeRunner().run("by_shell")["data"]))', 'dependencies: [by_shell]\n');
  addRecipe(mynah.home, 'by_shell', 'shell', '#!/bin/sh\nfrago recipe run greet --params \'{"who": "shell", "times": 1}\'');
  addRecipe(mynah.home, 'in_page', 'chrome-js', 'JSON.stringify(window.__FRAGO_PARAMS__)');
  const odd = '"; $(touch pwned) `x` </script>';
  expect(await run(mynah, 'greet', { who: odd })).toEqual({ text: `Hello ${odd}!`.repeat(2) });
  expect([await run(mynah, 'in_page', { odd }), await run(mynah, 'in_page')]).toEqual([{ odd }, {}]);
  expect(await run(mynah, 'flow')).toEqual({ text: 'Hello shell!' });
  await expect(run(mynah, 'greet')).rejects.toThrow('“who” is required');
  await expect(run(mynah, 'greet', { who: 1 })).rejects.toThrow('must be of the type string');

  mkdirSync(join(mynah.folder, 'bin'));
  writeFileSync(join(mynah.folder, 'bin/pbcopy'), '#!/bin/sh\ncat > clipboard', { mode: 0o755 });
  mynah.env.PATH = `${join(mynah.folder, 'bin')}:${process.env.PATH}`;
  await run(mynah, 'flow', {}, '--output-file', 'out.json', '--output-clipboard');
  for (const file of ['out.json', 'clipboard']) expect(JSON.parse(readFileSync(join(mynah.folder, file)))).toEqual({ text: 'Hello shell!' });

  const source = async () => (await mynah.data('recipe', 'info', 'inspect_tab')).source;
  const sources = [await source()];
  for (const flags of [[], ['--project']]) sources.push(await mynah.data('recipe', 'copy', 'inspect_tab', ...flags).then(source));
  expect(sources).toEqual(['example', 'user', 'project']);
  for (const runtime of ['chrome-js', 'shell']) {
    await mynah.data('recipe', 'new', runtime, '--runtime', runtime);
    expect((await run(mynah, runtime, { a: 1 })).params).toEqual({ a: 1 });
  }
  await mynah.data('recipe', 'new', 'tea', '--plan', (await mynah.json(['plans', 'list']))[0].name);
  await expect(run(mynah, 'tea')).rejects.toThrow('“tea” is required');
  expect(await mynah.json(['runs', 'show', (await run(mynah, 'tea', (await mynah.json(['plans', 'show', 'order-tea'])).vars)).runId])).toMatchObject({ ok: true });
});

test('a faulty recipe is reported, and a slow one is ended with all that it started', async ({ mynah }) => {
  addRecipe(mynah.home, 'broken', 'shell', '', 'inputs: [oops\n');
  addRecipe(mynah.home, 'lonely', 'shell', '', 'dependencies: [nobody]\n');
  addRecipe(mynah.home, 'failing', 'shell', 'echo "no luck" >&2; exit 3');
  addRecipe(mynah.home, 'slow', 'shell', 'sleep 600 & echo $! > pids; setsid sleep 600 & echo $! >> pids; wait');
  addRecipe(mynah.home, 'spinning', 'chrome-js', 'for (;;);');
  expect((await mynah.data('recipe', 'list')).filter(({ problem }) => problem).map(({ name }) => name)).toEqual(['broken', 'lonely']);
  await expect(mynah.data('recipe', 'validate')).rejects.toThrow(/broken .* lonely .*“nobody”/);
  const failed = await mynah.cli(['recipe', 'run', 'failing', '--json']);
  expect([failed.code, JSON.parse(failed.stdout)]).toEqual([1, { success: false, error: { type: 'failed', message: expect.stringContaining('no luck') } }]);
  for (const name of ['slow', 'spinning']) await expect(run(mynah, name, {}, '--timeout', '1')).rejects.toThrow('did not end within 1 s');
  const pids = readFileSync(join(mynah.folder, 'pids'), 'utf8').trim().split('\n');
  await expect.poll(() => pids.map(pid => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))).toEqual([false, false]);
  expect(await mynah.data('browser', 'exec-js', '1 + 1')).toBe(2);
});

test('the examples read an article, a thread and captions', async ({ mynah, site }) => {
  const comment = (author, text, replies = '') => `<div class=comment><span class=author>${author}</span><time datetime=2026-01-02>Friday</time><p>${text}</p><button>Reply</button>${replies}</div>`;
  const captions = encodeURIComponent('WEBVTT\n\n00:00.000 --> 00:01.500\n<b>Good</b> morning\n\n00:02.000 --> 00:03.000\nall');
  site.pages['/'] = `<nav><p>A menu with a great many words, more than the article has in all of its paragraphs.</p></nav>
    <article><h1>On tea</h1><p>Use <b>fresh</b> water, and <a href="/leaves">good leaves</a> by the spoonful.</p><ol><li>Boil<li>Pour</ol></article>
    ${comment('a1', 'Agreed', comment('b2', 'Not so'))}<video><track kind=captions srclang=en src="data:text/vtt,${captions}"></video>`;
  await mynah.data('browser', 'navigate', site.url);
  expect(await run(mynah, 'inspect_tab')).toMatchObject({ headings: ['On tea'], counts: { links: 1, buttons: 2 } });
  expect((await run(mynah, 'article_markdown')).markdown).toBe(`# On tea\n\nUse **fresh** water, and [good leaves](${site.url}/leaves) by the spoonful.\n\n1. Boil\n2. Pour`);
  expect((await run(mynah, 'thread_comments')).comments).toEqual([{ author: 'a1', time: '2026-01-02', text: 'Agreed', replyTo: null }, { author: 'b2', time: '2026-01-02', text: 'Not so', replyTo: 0 }]);
  expect(await run(mynah, 'video_captions')).toMatchObject({ text: 'Good morning all', cues: [{ start: 0, end: 1.5 }, { start: 2 }] });
  await expect(run(mynah, 'video_captions', { language: 'de' })).rejects.toThrow('only in: en');
});

test('a step calls a recipe, and an imported plan asks before it does that or sends a file', async ({ app, page, mynah, site }) => {
  addRecipe(mynah.home, 'greet', 'python', GREET, GREETING);
  site.pages['/'] = '<input aria-label=Note onchange="fetch(`/`, { method: `POST`, body: value })"><input type=file aria-label=File>';
  const [open, note] = [{ action: 'navigate', value: site.url }, { target: { strategy: 'label', value: 'Note' } }];
  const plans = {
    calls: planOf([open, { action: 'recipe', value: 'greet', params: { who: '{who}', times: '1' }, into: 'greeting' }, { ...note, action: 'fill', value: '{greeting}' }, { ...note, action: 'press', value: 'Enter' }], { vars: { who: 'you' } }),
    sends: planOf([open, { action: 'upload', value: '{file}', target: { strategy: 'label', value: 'File' } }], { vars: { file: join(mynah.folder, 'calls.json') }, needsConsent: false }),
  };
  for (const [name, plan] of Object.entries(plans)) {
    writeFileSync(join(mynah.folder, `${name}.json`), JSON.stringify(plan));
    await mynah.cli(['plans', 'import', `${name}.json`]);
  }
  for (const [name, liberty] of [['calls', 'run the recipe “greet”'], ['calls.json', 'run the recipe “greet”'], ['sends', 'send the file']]) {
    expect(await mynah.cli(['run', name])).toMatchObject({ code: 2, reason: expect.stringContaining(liberty) });
  }
  expect((await mynah.post('runs/start', { plan: 'sends', vars: plans.sends.vars })).status).toBe(400);
  expect((await mynah.cli(['run', 'sends', '--var', `file=${join(mynah.folder, 'sends.json')}`])).code).toBe(0);
  await mynah.cli(['plans', 'allow', 'sends']);
  expect((await mynah.cli(['run', 'sends'])).code).toBe(0);
  expect((await mynah.cli(['run', 'calls.json', '--allow'])).code).toBe(0);
  await app.open('/plans/calls');
  await app.openStep('Run the recipe greet');
  await expect(page.getByLabel('times')).toHaveValue('1');
  await inspect(page, 'consent');
  await app.button('Allow').click();
  await app.enter('times', '2');
  await app.save();
  await app.run({}, 'Not confirmed');
  expect(site.received).toEqual(['Hello you!', 'Hello you!Hello you!']);
});

test('the app lists recipes, runs one from a form, and keeps its history', async ({ app, page, mynah }) => {
  addRecipe(mynah.home, 'greet', 'python', GREET, GREETING);
  addRecipe(mynah.home, 'lonely', 'shell', '', 'dependencies: [nobody]\n');
  await app.open('/recipes');
  await expect(page.getByRole('row', { name: 'lonely' })).toContainText('Not valid');
  await inspect(page, 'recipes');
  await page.getByRole('link', { name: 'greet' }).click();
  await page.getByLabel('who').fill('<b>you</b>');
  await page.getByLabel('times').fill('1.5');
  await app.button('Run').click();
  await expect(page.getByRole('alert')).toContainText('TypeError');
  expect(app.errors.splice(0)).toEqual([expect.stringContaining('status of 500')]);
  await page.getByLabel('times').fill('1');
  await app.button('Run').click();
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('"Hello <b>you</b>!"');
  await expect(page.locator('tbody .badge')).toHaveText(['Passed', 'Stopped']);
  await inspect(page, 'recipe');
});

test('a recipe finds what frago gives it: its folder, its library and its commands', async ({ mynah, site }) => {
  site.pages['/'] = '<h1>Prices</h1><button onclick="this.after(\'Assam 4\')">Show</button>';
  const root = join(mynah.folder, '.frago');
  writeFileSync(join(mynah.folder, 'count.js'), 'document.querySelectorAll("button").length');
  addRecipe(root, 'shared', 'shell', 'echo "\\"$REGION\\""', 'tags: [tea]\noutputs:\n  region: string\n');
  addRecipe(root, 'visit', 'python', `import json, subprocess
from frago.recipes import RecipeRunner, WorkflowContext
frago = lambda *words: subprocess.run(["frago", *words], check=True, capture_output=True, text=True).stdout.strip()
context = WorkflowContext()
context.set("REGION", "north")
run = json.loads(frago("run", "init", "Compare the prices of tea"))["run_id"]
frago("chrome", "start")
frago("chrome", "navigate", "${site.url}", "--no-border")
frago("chrome", "click", "button")
frago("run", "log", "--step", "Looked", "--status", "success", "--action-type", "analysis", "--execution-method", "manual", "--data", "{}")
tags = [one["tags"] for one in json.loads(frago("recipe", "list", "--format", "json")) if one["name"] == "shared"]
print(json.dumps([run, frago("chrome", "get-content"), frago("chrome", "exec-js", "count.js", "--return-value"), tags, RecipeRunner().run("shared", workflow_context=context)["data"]]))`, 'dependencies: [shared]\n');
  const [topic, ...rest] = await run(mynah, 'visit');
  expect(rest).toEqual([expect.stringContaining('Assam 4'), 'Execution result: 1', [['tea']], 'north']);
  expect([await mynah.data('browser', 'exec-js', 'count.js'), (await mynah.data('recipe', 'info', 'shared')).outputs]).toEqual([1, { region: 'string' }]);
  await mynah.cli(['browser', 'exec-js', 'nothing.here']);
  expect((await mynah.data('topic', 'log')).at(-1)).toMatchObject({ error: expect.any(String), data: { error: { type: 'failed', message: expect.stringContaining('nothing') } } });
  const begin = async text => (await mynah.data('topic', 'init', text, '--resume')).id;
  expect([await begin('Order paper'), await begin('compare tea prices')]).toEqual(['order-paper', topic]);
});

test("a recipe's own secret reaches no other recipe", async ({ mynah }) => {
  const script = 'import json, os\nprint(json.dumps([os.environ["FRAGO_SECRETS"], [name for name, value in os.environ.items() if value == "for-books"]]))';
  addRecipe(mynah.home, 'books', 'python', script, 'secrets:\n  token: { required: true }\n');
  addRecipe(mynah.home, 'nosy', 'python', script, 'secrets:\n  token: {}\nenv:\n  MYNAH_RECIPE_SECRET_BOOKS__TOKEN: {}\n');
  addRecipe(mynah.home, 'flow', 'shell', 'mynah recipe run books', 'dependencies: [books]\n');
  mynah.env.MYNAH_RECIPE_SECRET_BOOKS__TOKEN = 'for-books';
  expect([(await run(mynah, 'books'))[0], (await run(mynah, 'flow'))[0], await run(mynah, 'nosy')]).toEqual(['{"token":"for-books"}', '{"token":"for-books"}', ['{}', []]]);
});
