// Wagtail, a content management system: Django pages with a React sidebar, the Draftail editor and Stimulus controls.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromPip, run } from '../app.mjs';
import { drift, overwrite, PASSWORD, program, query, vary } from '../program.mjs';
import { copySeeded } from './packages.mjs';

const SETTINGS = `
DATABASES['default']['NAME'] = 'db'
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAILEMBEDS_FINDERS = []
WAGTAILADMIN_BASE_URL = 'http://127.0.0.1'
`;

const MODELS = `
from wagtail.fields import RichTextField
from wagtail.snippets.models import register_snippet

@register_snippet
class Author(models.Model):
    name = models.CharField(max_length=80)
    def __str__(self): return self.name

class Section(Page):
    template = 'home/home_page.html'
    subpage_types = ['Article']

class Article(Page):
    template = 'home/home_page.html'
    date = models.DateField()
    author = models.ForeignKey(Author, on_delete=models.PROTECT)
    summary = models.CharField(max_length=200, blank=True)
    body = RichTextField(blank=True)
    content_panels = Page.content_panels + ['date', 'author', 'summary', 'body']
`;

const SEED = `
from django.contrib.auth.models import User
from home.models import Article, Author, HomePage, Section
User.objects.create_superuser('marta', 'marta@example.com', '${PASSWORD}')
authors = [Author.objects.create(name=name) for name in ['Dana Weiss', 'Jonas Berg', 'Priya Rao', 'Tomas Novak']]
sections = {
    'News': ['Canteen opening hours', 'Canteen menu for March', 'New parking rules', 'Welcome to our trainees'],
    'Events': ['Summer party', 'Summer party photos', 'First aid course'],
}
for name, titles in sections.items():
    section = HomePage.objects.get().add_child(instance=Section(title=name))
    for title in titles:
        section.add_child(instance=Article(title=title, date='2025-01-06', author=authors[0], summary='To follow')).save_revision().publish()
`;

function seed(release, folder) {
  const bin = fromPip('wagtail', release);
  const manage = (...args) => run(join(bin, 'python'), ['manage.py', ...args], { cwd: folder });
  run(join(bin, 'wagtail'), ['start', 'office', folder]);
  writeFileSync(join(folder, 'office/settings/local.py'), `from .base import DATABASES${SETTINGS}`);
  appendFileSync(join(folder, 'home/models.py'), MODELS);
  manage('makemigrations', 'home');
  manage('migrate');
  manage('shell', '-c', SEED);
}

// Only what has been published counts, since the later release saves drafts by itself.
const pages = query(`
  select s.title || ': ' || p.title || iif(p.live, ', live, ', ', unpublished, ') || date || ', ' || name || ', ' || summary || iif(body = '', '', ', ' || body)
  from home_article join wagtailcore_page p on p.id = page_ptr_id join home_author a on a.id = author_id
  join wagtailcore_page s on s.path = substr(p.path, 1, length(p.path) - 4) where p.first_published_at is not null
  union all select title || iif(live, ', live', ', unpublished') from wagtailcore_page where depth < 4`);

const site = program({
  path: '/admin/login/',
  launch({ folder, port, release }) {
    copySeeded(`wagtail-${release}`, folder, data => seed(release, data));
    return [join(fromPip('wagtail', release), 'python'), 'manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`];
  },
  facts: folder => pages(folder).map(fact => fact.replace(/<p data-block-key="\w+">/g, '<p>')),
  lag: 1000,
});

const app = { site, variant: '7.0.10', secret: PASSWORD };
const article = (section, title, state = 'live', summary = 'To follow') => `${section}: ${title}, ${state}, 2025-01-06, Dana Weiss, ${summary}`;
const summarised = (section, title, summary) => [`- ${article(section, title)}`, `+ ${article(section, title, 'live', summary)}`];
const unpublished = (section, title) => [`- ${article(section, title)}`, `+ ${article(section, title, 'unpublished')}`];

async function signIn(me) {
  await me.enter('#id_username', 'marta');
  await me.enter('#id_password', PASSWORD);
  await me.click('button:has-text("Sign in")');
}

async function openSection(me, name) {
  await signIn(me);
  await me.click('#wagtail-sidebar button:has-text("Pages")');
  await me.click('.c-page-explorer__item__link:has-text("Home")');
  await me.click(`.listing tr:has(.title a:has-text("${name}")) .children a`);
}

async function publish(me) {
  await me.click('footer .w-dropdown__toggle');
  await me.click('button[name=action-publish]');
}

export default [
  {
    name: 'wagtail/publish-article',
    ...app,
    say: 'Sign in as marta. In the pages, go to Home and then News, and add a child page titled Lift repairs next week, dated 2026-03-02, with Priya Rao as the author. The body is Please use the stairs until Friday. Publish it.',
    async demo(me) {
      await openSection(me, 'News');
      await me.click('header a[aria-label="Add child page"]');
      await me.enter('#id_title', 'Lift repairs next week');
      await me.enter('#id_date', '2026-03-02');
      await me.press('Tab');
      await me.click('#id_author-chooser .unchosen button');
      await me.click('.modal a:text-is("Priya Rao")');
      await me.pause(700);
      await me.enter('.public-DraftEditor-content', 'Please use the stairs until Friday');
      await publish(me);
    },
    want: ['+ News: Lift repairs next week, live, 2026-03-02, Priya Rao, , <p>Please use the stairs until Friday</p>'],
    replays: [
      vary({
        News: 'Events', 'Lift repairs next week': 'Quiz & pizza night', '2026-03-02': '2027-11-15', 'Priya Rao': 'Tomas Novak',
        'Please use the stairs until Friday': 'Teams of 4, from 18:00 in the café.',
      }, ['+ Events: Quiz & pizza night, live, 2027-11-15, Tomas Novak, , <p>Teams of 4, from 18:00 in the café.</p>']),
      vary({ 'Lift repairs next week': 'Lift inspection', 'Priya Rao': 'Jonas Berg' },
        ['+ News: Lift inspection, live, 2026-03-02, Jonas Berg, , <p>Please use the stairs until Friday</p>']),
      ...drift('7.4.5'),
      { kind: 'trap', label: 'no such author', values: { 'Priya Rao': 'Greta Lund' } },
    ],
  },
  {
    name: 'wagtail/edit-summary',
    ...app,
    say: 'Sign in as marta and search for Canteen. Open Canteen opening hours, change the summary to Open from 8 to 15 on weekdays, and publish.',
    async demo(me) {
      await signIn(me);
      await me.enter('#menu-search-q', 'Canteen');
      await me.press('Enter');
      await me.click('.listing .title a:has-text("Canteen opening hours")');
      await overwrite(me, '#id_summary', 'Open from 8 to 15 on weekdays');
      await publish(me);
    },
    want: summarised('News', 'Canteen opening hours', 'Open from 8 to 15 on weekdays'),
    replays: [
      vary({ 'Canteen opening hours': 'Canteen menu for March', 'Open from 8 to 15 on weekdays': "Soup's back on Mondays" },
        summarised('News', 'Canteen menu for March', "Soup's back on Mondays")),
      vary({ Canteen: 'course', 'Canteen opening hours': 'First aid course', 'Open from 8 to 15 on weekdays': 'Twelve places, room 4' },
        summarised('Events', 'First aid course', 'Twelve places, room 4')),
      ...drift('7.4.5'),
      { kind: 'trap', label: 'no such page', values: { 'Canteen opening hours': 'Canteen prices' } },
    ],
  },
  {
    name: 'wagtail/unpublish',
    ...app,
    say: 'Sign in as marta. In the pages, go to Home and then News. Unpublish New parking rules from its menu, and confirm.',
    async demo(me) {
      await openSection(me, 'News');
      await me.click('.listing tr:has(.title :text-is("New parking rules")) .w-dropdown__toggle');
      await me.click('.listing a:text-is("Unpublish"):visible');
      await me.click('[type=submit]:has-text("Yes, unpublish")');
    },
    want: unpublished('News', 'New parking rules'),
    replays: [
      vary({ 'New parking rules': 'Canteen menu for March' }, unpublished('News', 'Canteen menu for March')),
      vary({ News: 'Events', 'New parking rules': 'Summer party' }, unpublished('Events', 'Summer party')),
      ...drift('7.4.5'),
      { kind: 'trap', label: 'no such page', values: { 'New parking rules': 'Old parking rules' } },
    ],
  },
];
