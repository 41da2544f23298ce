(() => {
  const { selector } = window.__FRAGO_PARAMS__;
  const AROUND = 'nav, aside, footer, form, button, script, style, noscript, svg, [role=navigation], [aria-hidden=true]';

  /** The element whose own paragraphs are longest, or the article around it. */
  function findArticle() {
    const lengths = new Map();
    for (const paragraph of document.querySelectorAll('p')) {
      if (!paragraph.closest(AROUND)) lengths.set(paragraph.parentElement, (lengths.get(paragraph.parentElement) ?? 0) + paragraph.innerText.length);
    }
    const [best] = [...lengths].sort((a, b) => b[1] - a[1])[0] ?? [];
    return best?.closest('article, main, [role=main]') ?? best;
  }

  /** @param {Node} node @returns {string} */
  const inner = node => Array.from(node.childNodes, markdownOf).join('');
  /** @param {string} text */
  const block = text => `\n\n${text.trim()}\n\n`;

  /** @param {HTMLTableElement} table */
  function tableOf({ rows }) {
    const lines = Array.from(rows, row => Array.from(row.cells, cell => inner(cell).replace(/\s+/g, ' ').replace(/\|/g, '\\|').trim()));
    lines.splice(1, 0, (lines[0] ?? []).map(() => '---'));
    return block(lines.map(cells => `| ${cells.join(' | ')} |`).join('\n'));
  }

  /** @param {Node} node @returns {string} */
  function markdownOf(node) {
    if (node instanceof Text) return node.data.replace(/\s+/g, ' ').replace(/[\\*_`[\]<]/g, '\\$&');
    if (!(node instanceof HTMLElement) || node.matches(AROUND) || getComputedStyle(node).display === 'none') return '';
    if (/^h\d$/.test(node.localName)) return block(`${'#'.repeat(Number(node.localName[1]))} ${inner(node).trim()}`);
    if (node instanceof HTMLAnchorElement && node.href.startsWith('http')) return `[${inner(node).trim()}](${node.href})`;
    if (node instanceof HTMLImageElement) return `![${node.alt}](${node.src})`;
    if (node instanceof HTMLTableElement) return tableOf(node);
    switch (node.localName) {
      case 'br': return '\\\n';
      case 'strong': case 'b': return `**${inner(node)}**`;
      case 'em': case 'i': return `*${inner(node)}*`;
      case 'code': return `\`${node.textContent}\``;
      case 'pre': return block(`\`\`\`\n${node.textContent?.trimEnd()}\n\`\`\``);
      case 'blockquote': return block(inner(node).trim().replace(/\n\s*\n/g, '\n\n').replace(/^/gm, '> '));
      case 'ul': case 'ol': return block(Array.from(node.children, (item, i) => `${node.localName === 'ol' ? `${i + 1}.` : '-'} ${inner(item).trim().replace(/\n+/g, '\n   ')}`).join('\n'));
      default: return getComputedStyle(node).display.startsWith('inline') ? inner(node) : block(inner(node));
    }
  }

  const article = selector ? document.querySelector(selector) : findArticle();
  if (!article) throw new Error('The page has no article. Give its CSS as "selector".');
  return { title: document.title, url: location.href, markdown: inner(article).replace(/\n\s*\n\s*/g, '\n\n').trim() };
})();
