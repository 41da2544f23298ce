(() => {
  /** @param {string} selector */
  const shown = selector => Array.from(document.querySelectorAll(selector)).filter(element => element.checkVisibility());
  /** @param {Element} element */
  const textOf = element => (element.textContent ?? '').replace(/\s+/g, ' ').trim().slice(0, 120);
  /** @param {HTMLFormElement} form */
  const fieldsOf = form => Array.from(form.querySelectorAll('input:not([type=hidden]), select, textarea'), field => ({ name: field.getAttribute('name'), type: field.getAttribute('type') ?? field.localName }));
  return {
    title: document.title,
    url: location.href,
    language: document.documentElement.lang,
    description: document.querySelector('meta[name=description]')?.getAttribute('content') ?? '',
    headings: shown('h1, h2, h3').slice(0, 40).map(textOf),
    forms: Array.from(document.forms, form => ({ action: form.getAttribute('action') ?? '', fields: fieldsOf(form) })),
    frames: shown('iframe').map(frame => frame.getAttribute('src') ?? ''),
    counts: { links: shown('a[href]').length, buttons: shown('button, [role=button]').length, images: shown('img').length, tables: shown('table').length },
  };
})();
