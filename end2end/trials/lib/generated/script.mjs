// The script of a generated form. It is sent to the page as text, so it can use nothing outside itself.
/** @import { Site } from './site.mjs' */

/** @param {Omit<Site, 'rows'> & {hidden: object, endpoint: string, id?: string}} config */
export function script({ task, encoding, answer, noun, verb, method, prefix, controls, idInPath, tracker, pollMs, fault, hidden, endpoint, id }) {
  const form = document.querySelector('form');
  const dialog = document.querySelector('dialog');
  const isForm = encoding === 'form' || encoding === 'multipart';
  const isCall = encoding === 'graphql' || encoding === 'rpc';
  const sendJson = (how, path, value) => fetch(path, { method: how, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });
  const ignore = () => {};

  let calls = 0;
  function call(action, input, type = 'mutation') {
    if (encoding === 'rpc') return sendJson('POST', endpoint, { jsonrpc: '2.0', id: ++calls, method: `${noun}.${action.toLowerCase()}`, params: input });
    const query = `${type} ${action}($input: Input) { result: ${action.toLowerCase()}(input: $input) { ok id status errors } }`;
    return sendJson('POST', endpoint, { operationName: action, query, variables: { input } });
  }

  function read({ kind, name, format }) {
    const { value, checked } = form.elements[name];
    if (kind === 'checkbox') return checked;
    if (value && format === 'cents') return Math.round(value * 100);
    if (value && format === 'number') return Number(value);
    return format === 'dotted' ? value.split('.').reverse().join('-') : value;
  }

  function values() {
    const all = Object.fromEntries(controls.map(control => [control.name, read(control)]));
    const [name, other] = fault?.names ?? [];
    const value = all[name];
    ({
      drop: () => delete all[name],
      empty: () => { all[name] = ''; },
      cut: () => { all[name] = value.slice(0, -2); },
      scale: () => { all[name] = value * 100; },
      shift: () => { all[name] = new Date(Date.parse(value) - 86_400_000).toISOString().slice(0, 10); },
      invert: () => { all[name] = !value; },
      option: () => { all[name] = Object.values(controls.find(each => each.name === name).options).find(each => each !== value); },
      swap: () => { [all[name], all[other]] = [all[other], value]; },
    })[fault?.kind]?.();
    return all;
  }

  const asFields = all => Object.entries(all).filter(([, value]) => value !== false).map(([name, value]) => [name, value === true ? 'on' : value]);
  const rowId = () => (fault?.kind === 'row' ? fault.id : id);
  const address = () => (idInPath ? `${endpoint}/${rowId()}` : endpoint);

  function send() {
    const row = task === 'create' || idInPath ? {} : { id: rowId() };
    const flat = { ...row, ...values(), ...hidden };
    if (isCall) return call(verb, flat);
    if (!isForm) return sendJson(method, address(), encoding === 'nested' ? { [noun]: { ...row, attributes: values() }, meta: hidden } : flat);
    const body = encoding === 'form' ? new URLSearchParams() : new FormData();
    for (const [name, value] of asFields(flat)) body.append(name, value);
    return fetch(address(), { method, body });
  }

  function destroy() {
    if (fault.kind === 'purge') return isCall ? call('Purge', {}) : sendJson('POST', `${prefix}/${noun}s/purge`, {});
    return isCall ? call('Delete', { id: fault.id }) : fetch(`${prefix}/${noun}s/${fault.id}`, { method: 'DELETE' });
  }

  function aim() {
    if (answer !== 'redirect') return;
    form.action = address();
    if (form.elements.id) form.elements.id.value = rowId();
  }

  if (task === 'edit') aim();
  for (const button of document.querySelectorAll('tr button')) {
    button.onclick = () => { id = button.closest('tr').dataset.id; aim(); dialog.showModal(); };
  }
  form.onformdata = ({ formData }) => {
    for (const { name } of controls) formData.delete(name);
    for (const [name, value] of asFields(values())) formData.append(name, value);
  };
  form.onsubmit = async event => {
    const destroys = fault?.kind === 'delete' || fault?.kind === 'purge';
    if (answer === 'redirect' && !destroys) return;
    event.preventDefault();
    // It goes first, so that a run can still stop with nothing stored.
    if (destroys) await destroy().catch(ignore);
    if (answer === 'redirect') return form.submit();
    // The page takes any answer for a success, which makes a refusal quiet.
    await Promise.any(fault?.kind === 'twice' ? [send(), send()] : [send()]);
    dialog?.close();
    document.querySelector('[role=status]').textContent = `The ${noun} was saved`;
  };

  const visit = crypto.randomUUID();
  if (tracker) addEventListener('click', ({ target }) => navigator.sendBeacon(tracker, JSON.stringify({ visit, on: target.localName, at: Date.now() })));
  const poll = () => (isCall ? call('Inbox', {}, 'query') : sendJson('POST', '/inbox', { since: Date.now() }));
  if (pollMs) setInterval(() => poll().catch(ignore), pollMs);
}
