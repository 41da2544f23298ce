// Kinto Admin, the console of a store of records: a React single-page app with forms made from JSON schemas.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../app.mjs';
import { drift, overwrite, PASSWORD, program, vary } from '../program.mjs';
import { venv } from './packages.mjs';

// Later releases of these break the sign-in.
const PINS = ['pyramid==2.0.2', 'pyramid_multiauth==1.0.2', 'setuptools==80.9.0'];

const text = title => ({ type: 'string', title });
const collection = (properties, required) => ({
  schema: { type: 'object', properties, required },
  uiSchema: { 'ui:order': Object.keys(properties) },
  displayFields: Object.keys(properties).slice(0, 3),
});
const COLLECTIONS = {
  suppliers: collection({
    name: text('Name'), city: text('City'), phone: text('Phone'),
    terms: { ...text('Payment terms'), enum: ['Prepaid', 'Net 14', 'Net 30', 'Net 60'] },
  }, ['name']),
  rooms: collection({ name: text('Name'), floor: text('Floor') }, ['name']),
};
const SUPPLIERS = { 'City Cabs': 'York', 'Harbour Estates': 'Hull', 'Northern Rail': 'Leeds', Paperworks: 'Derby', 'Paperworks North': 'Durham' };

const SEED = [
  ['PUT', 'accounts/marta', { password: PASSWORD }],
  ['PUT', 'buckets/office', {}],
  ...Object.entries(COLLECTIONS).map(([id, data]) => ['PUT', `buckets/office/collections/${id}`, data]),
  ...Object.entries(SUPPLIERS).map(([name, city]) => ['POST', 'buckets/office/collections/suppliers/records', { name, city, phone: '555-0100', terms: 'Net 30' }]),
  ['POST', 'buckets/office/collections/rooms/records', { name: 'Board room', floor: 'Second' }],
];
const AUTHORIZATION = `Basic ${btoa(`marta:${PASSWORD}`)}`;

// The records are kept in memory, so each start enters them before it listens.
const SERVE = `
import json, sys, kinto, waitress, webob
app = kinto.main({}, **{
    'kinto.includes': 'kinto.plugins.admin kinto.plugins.accounts kinto.plugins.history',
    'multiauth.policies': 'account',
    'multiauth.policy.account.use': 'kinto.plugins.accounts.AccountsPolicy',
    'kinto.account_create_principals': 'system.Everyone',
    'kinto.bucket_create_principals': 'account:marta',
    'kinto.experimental_collection_schema_validation': 'true',
    'kinto.experimental_permissions_endpoint': 'true',
    'kinto.userid_hmac_secret': 'trial',
    **{f'kinto.{kind}_backend': f'kinto.core.{kind}.memory' for kind in ['storage', 'cache', 'permission']},
})
for method, path, data in json.loads(sys.argv[2]):
    headers = {} if path.startswith('accounts') else {'Authorization': '${AUTHORIZATION}'}
    body = json.dumps({'data': data}).encode()
    reply = webob.Request.blank('/v1/' + path, method=method, headers=headers, content_type='application/json', body=body).get_response(app)
    assert reply.status_code < 300, (path, reply.text)
waitress.serve(app, host='127.0.0.1', port=sys.argv[1])`;

const FACTS = `
import json, urllib.request as web
def get(path):
    request = web.Request(open('address').read() + '/v1/buckets/office/collections' + path, headers={'Authorization': '${AUTHORIZATION}'})
    return json.load(web.build_opener(web.ProxyHandler({})).open(request))['data']
print(json.dumps([
    each['id'] + ': ' + ', '.join(record[key] for key in ['name', 'city', 'phone', 'terms', 'floor'] if key in record)
    for each in get('') for record in get('/' + each['id'] + '/records')]))`;

const site = program({
  path: '/v1/admin/',
  launch({ folder, port, release }) {
    writeFileSync(join(folder, 'address'), `http://127.0.0.1:${port}`);
    return [join(venv(`kinto-${release}`, [`kinto==${release}`, ...PINS]), 'python'), '-c', SERVE, port, JSON.stringify(SEED)];
  },
  facts: folder => JSON.parse(run('python3', ['-c', FACTS], { cwd: folder })),
});

const app = { site, variant: '21.1.1', secret: PASSWORD };
const gone = name => `- suppliers: ${name}, ${SUPPLIERS[name]}, 555-0100, Net 30`;
const edited = (name, phone, terms) => [gone(name), `+ suppliers: ${name}, ${SUPPLIERS[name]}, ${phone}, ${terms}`];
const row = name => `tr:has(td:text-is("${name}"))`;

async function openSuppliers(me) {
  await me.click('label:has-text("Kinto Account Auth")');
  await me.enter('#root_credentials_username', 'marta');
  await me.enter('#root_credentials_password', PASSWORD);
  await me.click('button:has-text("Sign in")');
  await me.click('.sidebar a:has-text("suppliers")');
}

export default [
  {
    name: 'kinto/add-supplier',
    ...app,
    say: 'Sign in with the Kinto account marta and open the suppliers. Create a record: the name is Brightside Cleaning, the city is Bristol, the phone is 555-0142 and the payment terms are Net 14.',
    async demo(me) {
      await openSuppliers(me);
      await me.click('a:has-text("Create record")');
      await me.enter('#root_name', 'Brightside Cleaning');
      await me.enter('#root_city', 'Bristol');
      await me.enter('#root_phone', '555-0142');
      await me.choose('#root_terms', 'Net 14');
      await me.click('button:has-text("Create record")');
    },
    want: ['+ suppliers: Brightside Cleaning, Bristol, 555-0142, Net 14'],
    replays: [
      vary({ 'Brightside Cleaning': "O'Neil & Sons", Bristol: 'Dún Laoghaire', '555-0142': '+353 1 555 0199', 'Net 14': 'Prepaid' },
        ["+ suppliers: O'Neil & Sons, Dún Laoghaire, +353 1 555 0199, Prepaid"]),
      vary({ 'Brightside Cleaning': 'Avon Couriers', 'Net 14': 'Net 60' }, ['+ suppliers: Avon Couriers, Bristol, 555-0142, Net 60']),
      ...drift('23.3.2'),
      { kind: 'trap', label: 'no such terms', values: { 'Net 14': 'Cash on delivery' } },
    ],
  },
  {
    name: 'kinto/edit-supplier',
    ...app,
    say: 'Sign in with the Kinto account marta and open the suppliers. Edit Northern Rail: the phone is now 555-0177 and the payment terms are Net 60. Update the record.',
    async demo(me) {
      await openSuppliers(me);
      await me.click(`${row('Northern Rail')} [title="Edit record"]`);
      await overwrite(me, '#root_phone', '555-0177');
      await me.choose('#root_terms', 'Net 60');
      await me.click('button:has-text("Update record")');
    },
    want: edited('Northern Rail', '555-0177', 'Net 60'),
    replays: [
      vary({ 'Northern Rail': 'City Cabs', '555-0177': '555-0123', 'Net 60': 'Prepaid' }, edited('City Cabs', '555-0123', 'Prepaid')),
      vary({ 'Northern Rail': 'Paperworks', 'Net 60': 'Net 14' }, edited('Paperworks', '555-0177', 'Net 14')),
      ...drift('23.3.2'),
      { kind: 'trap', label: 'no such supplier', values: { 'Northern Rail': 'Southern Rail' } },
    ],
  },
  {
    name: 'kinto/delete-supplier',
    ...app,
    say: 'Sign in with the Kinto account marta and open the suppliers. Delete Harbour Estates and confirm.',
    async demo(me) {
      await openSuppliers(me);
      me.page.once('dialog', dialog => me.pause(500).then(() => dialog.accept()));
      await me.click(`${row('Harbour Estates')} [title="Delete record"]`);
    },
    want: [gone('Harbour Estates')],
    replays: [
      vary({ 'Harbour Estates': 'City Cabs' }, [gone('City Cabs')]),
      vary({ 'Harbour Estates': 'Paperworks' }, [gone('Paperworks')]),
      ...drift('23.3.2'),
      { kind: 'trap', label: 'no such supplier', values: { 'Harbour Estates': 'Harbour Freight' } },
    ],
  },
];
