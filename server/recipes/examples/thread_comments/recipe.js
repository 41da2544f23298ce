(() => {
  const { limit, selector } = window.__FRAGO_PARAMS__;
  const USUAL = ['[itemtype$="/Comment"]', '[data-testid~=comment]', '.comment', '.reply', '[role=comment]', 'article article', '[id^=comment-]'];
  const one = selector ?? USUAL.find(candidate => document.querySelector(candidate));
  if (!one) throw new Error('No comments were found. Give the CSS of one as "selector".');

  /** The part of a comment that is its own, and not a reply's. @param {Element} comment @param {string} part */
  const partOf = (comment, part) => Array.from(comment.querySelectorAll(part)).find(found => found.closest(one) === comment);
  /** @param {Node} node @param {(Element | undefined)[]} without @returns {string} */
  function wordsOf(node, without) {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    if (without.includes(node) || node.matches('button, script, style, form')) return '';
    const words = Array.from(node.childNodes, child => (child instanceof Element && child.matches(one) ? '' : wordsOf(child, without))).join('');
    return getComputedStyle(node).display.startsWith('inline') ? words : ` ${words} `;
  }
  /** @param {Element | null | undefined} element @param {(Element | undefined)[]} [without] */
  const textOf = (element, without = []) => (element ? wordsOf(element, without).replace(/\s+/g, ' ').trim() : '');

  const all = Array.from(document.querySelectorAll(one));
  const comments = all.slice(0, limit).map(comment => {
    const [author, time] = ['[itemprop=author], [rel=author], [class*=author], [class*=user]', 'time'].map(part => partOf(comment, part));
    const parent = comment.parentElement?.closest(one);
    return { author: textOf(author), time: time?.getAttribute('datetime') ?? textOf(time), text: textOf(comment, [author, time]), replyTo: parent ? all.indexOf(parent) : null };
  });
  const post = Array.from(document.querySelectorAll('article, [itemprop=articleBody], .post')).find(element => !element.closest(one));
  return { title: textOf(document.querySelector('h1')) || document.title, url: location.href, post: textOf(post), total: all.length, comments };
})();
