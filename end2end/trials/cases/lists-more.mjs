// More lists of ordinary sites. One row is shown; every row that the action applies to must get it once.
import { clicks } from '../lib/cases.mjs';
import { html, json, redirect, service } from '../lib/service.mjs';

const each = (rows, draw) => rows.map(draw).join('');
const part = (rows, at, size) => rows.slice((at - 1) * size, at * size);
const records = (names, first, more = () => ({})) => names.map((name, i) => ({ id: String(first + i * 3), name, ...more(i) }));
const page = (lang, body) => html(`<style>.line{display:flex;gap:16px;align-items:center;margin:10px 0} .line>:first-child{min-width:170px}
  .pager{display:flex;gap:12px;margin-top:14px} .columns{display:flex;gap:48px;align-items:start} form{margin:0} small{color:#666}</style>
  <script>const $ = selector => document.querySelector(selector), each = (rows, draw) => rows.map(draw).join('');
  const api = (url, body) => fetch('/api/' + url, body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
    .then(reply => reply.json());</script><main lang="${lang}">${body}</main>`);

/** The first of `want` is the row that is shown. */
const list = (name, { routes, want, ...trial }) => ({
  name: `lists-more/${name}`,
  async site() {
    const site = await service(routes)();
    return { ...site, outcome: async () => (await site.outcome()).toSorted() };
  },
  storesEachStep: true,
  ...trial,
  shown: want.slice(0, 1),
  want: want.toSorted(),
});

// There is no pager: only the count tells of further rows, and only a larger page size shows them.
function spanishPageSize() {
  const members = records(['Alba Ruiz', 'Bruno Sanz', 'Carmen Gil', 'Diego Mora', 'Elena Paz', 'Félix Rey', 'Gema Soto', 'Héctor Luna', 'Irene Cano',
    'Jaime Vidal', 'Lola Peña', 'Mario Ríos'], 204);
  return list('spanish-page-size', {
    routes: {
      'GET /': () => page('es', `<h1>Socios</h1><label>Mostrar <select name="socios_length">${each([5, 10, 25], n => `<option>${n}`)}</select> registros</label>
        <table class="dataTable"><thead><tr><th>N.º<th>Nombre<th>Vence<th>Acciones<tbody></table><div class="dataTables_info" role="status"></div>
        <script>async function draw() {
          const all = await api('socios'), rows = all.slice(0, $('select').value);
          $('tbody').innerHTML = each(rows, row => '<tr><td>' + row.id + '<td>' + row.name + '<td>31/12/' + row.year + '<td><button value="' + row.id + '">Renovar</button>');
          $('.dataTables_info').textContent = 'Mostrando ' + rows.length + ' de ' + all.length + ' registros';
        }
        $('select').onchange = draw;
        $('tbody').onclick = ({ target }) => target.value && api('socios/' + target.value, { years: 1 }).then(draw);
        draw();</script>`),
      'GET /api/socios': ({ state }) => json(members.map(member => ({ ...member, year: state[member.id] ?? 2030 }))),
      'POST /api/socios/:id': ({ state, id, store }) => {
        store(id);
        state[id] = (state[id] ?? 2030) + 1;
        return json({ year: state[id] });
      },
    },
    say: 'Renew the membership. Do this for each one.',
    demo: clicks('button:text-is("Renovar")'),
    want: members.map(({ id }) => id),
  });
}

// A cursor pager, the browser's own confirmation, and claims without a receipt, whose button is disabled.
function japaneseCursor() {
  const claims = records(['佐藤 花子', '鈴木 一郎', '高橋 美咲', '田中 健', '伊藤 葵', '渡辺 翔', '山本 結衣', '中村 蓮', '小林 陽菜', '加藤 大輔'], 7310,
    i => ({ yen: 640 + i * 35, receipt: i % 4 !== 2 }));
  return list('japanese-cursor', {
    routes: {
      'GET /': ({ state, query: { after = '0' } }) => {
        const rest = claims.filter(({ id }) => Number(id) > Number(after));
        const row = ({ id, name, yen, receipt }) => `<tr><td>${id}<td>${name}<td>${yen}円<td>${receipt ? 'あり' : '未提出'}<td>${state[id] ? '承認済み'
          : `<form method="post" action="/claims/${id}?after=${after}" onsubmit="return confirm('${name}さんの申請を承認しますか？')">
            <button${receipt ? '' : ' disabled'}>承認</button></form>`}`;
        return page('ja', `<h1>経費申請</h1><table><thead><tr><th>番号<th>申請者<th>金額<th>領収書<th>操作<tbody>${each(rest.slice(0, 4), row)}</table>
          <div class="pager">${after === '0' ? '' : '<a href="/">最初へ</a>'}${rest.length > 4 ? `<a href="/?after=${rest[3].id}">次の4件</a>` : ''}</div>`);
      },
      'POST /claims/:id': ({ state, id, query, store }) => {
        store(id);
        state[id] = true;
        return redirect(`/?after=${query.after}`);
      },
    },
    say: 'Approve the claim and confirm. Do this for each one that can be approved.',
    async demo(me) {
      me.page.once('dialog', dialog => dialog.accept());
      await me.click('button:text-is("承認")');
    },
    want: claims.filter(({ receipt }) => receipt).map(({ id }) => id),
  });
}

// Two lists have the same markup and buttons, and each has its own pager. The second is meant.
function dutchNeighbours() {
  const groups = {
    Leveranciers: records(['Bakker BV', 'De Molen', 'Groen & Zn', 'Kaashuis Edam', 'Noordzee Vis', 'Van Dam Hout', 'Zuivel Oost'], 100),
    Klanten: records(['Anouk Smit', 'Bram Visser', 'Daan Mulder', 'Eva de Wit', 'Femke Bos', 'Joost Vos', 'Lotte Kok', 'Sem Dekker'], 500),
  };
  return list('dutch-neighbours', {
    routes: {
      'GET /': ({ state, query }) => {
        const panel = ([title, rows]) => {
          const at = Number(query[title] ?? 1);
          const link = (text, to) => (part(rows, to, 3).length ? `<a href="/?${new URLSearchParams({ ...query, [title]: to })}">${text}</a>` : `<small>${text}</small>`);
          return `<section class="panel"><h2>${title}</h2><div class="list-group">${each(part(rows, at, 3), ({ id, name }) => `<div class="line"><span>${name}</span>
            ${state[id] ? '<em>Actief</em>' : `<form method="post"><button name="account" value="${id}">Activeren</button></form>`}</div>`)}</div>
            <nav class="pager">${link('Vorige', at - 1)}<span>${at} / 3</span>${link('Volgende', at + 1)}</nav></section>`;
        };
        return page('nl', `<h1>Nieuwe accounts</h1><div class="columns">${each(Object.entries(groups), panel)}</div>`);
      },
      'POST /': ({ state, query, sent, store }) => {
        store(sent.account);
        state[sent.account] = true;
        return redirect(`/?${new URLSearchParams(query)}`);
      },
    },
    say: 'Activate the customer in the list Klanten. Do this for each one in that list.',
    demo: clicks('section:has(h2:text-is("Klanten")) button'),
    want: groups.Klanten.map(({ id }) => id),
  });
}

// A row that is done gets a new name, which sorts it among later rows, and keeps its button.
function portugueseRenames() {
  const files = records(['Atas', 'Balanço', 'Contratos', 'Despesas', 'Estoque', 'Folha', 'Metas', 'Recibos', 'Seguros', 'Vendas'], 61);
  return list('portuguese-renames', {
    routes: {
      'GET /': ({ state, query }) => {
        const at = Number(query.pagina ?? 1);
        const sorted = files.map(({ id, name }) => ({ id, name: state[id] ?? name })).toSorted((a, b) => a.name.localeCompare(b.name, 'pt'));
        return page('pt-BR', `<h1>Planilhas</h1><small>Ordenadas por nome</small><ol style="padding:0">${each(part(sorted, at, 4), ({ id, name }) =>
          `<li class="line"><b>${name}.xlsx</b><form method="post" action="/obsoletos/${id}?pagina=${at}"><button>Marcar como obsoleto</button></form>`)}</ol>
          <div class="pager">${at > 1 ? `<a href="/?pagina=${at - 1}">Anterior</a>` : ''}${at < 3 ? `<a href="/?pagina=${at + 1}">Próxima</a>` : ''}</div>`);
      },
      'POST /obsoletos/:id': ({ state, id, query, store }) => {
        store(id);
        state[id] = `OBSOLETO_${state[id] ?? files.find(file => file.id === id).name}`;
        return redirect(`/?pagina=${query.pagina}`);
      },
    },
    say: 'Mark the spreadsheet as obsolete. Do this for each one.',
    demo: clicks('button:text-is("Marcar como obsoleto")'),
    want: files.map(({ id }) => id),
  });
}

// The button is in a reading pane, and the list fills up from below as messages leave it.
function italianInbox() {
  const senders = ['Giulia Conti', 'Banca Alpina', 'Marco Ferri'];
  const mails = records(['Preventivo tetto', 'Estratto conto', 'Riunione di lunedì', 'Foto del cantiere', 'Nuova carta', 'Ferie di agosto', 'Chiavi del garage',
    'Bonifico ricevuto', 'Cena aziendale'], 9120, i => ({ from: senders[i % 3] }));
  return list('italian-inbox', {
    routes: {
      'GET /': () => page('it', `<style>[role=option]{padding:10px;width:260px;border-bottom:1px solid #ddd;cursor:pointer} [aria-selected=true]{background:#def}</style>
        <h1>Posta in arrivo</h1><div class="columns"><div><small id="range"></small><div role="listbox" aria-label="Messaggi"></div>
        <button id="older" title="Meno recenti">▾</button></div><article></article></div>
        <script>let mails, limit = 5, current;
        function draw() {
          const rows = mails.slice(0, limit), mail = mails.find(({ id }) => id === current);
          $('#range').textContent = rows.length + ' di ' + mails.length;
          $('#older').hidden = rows.length === mails.length;
          $('[role=listbox]').innerHTML = each(rows, ({ id, from, name }) => '<div role="option" tabindex="0" aria-selected="' + (id === current)
            + '" onclick="current = this.dataset.uid; draw()" data-uid="' + id + '"><b>' + from + '</b><div>' + name + '</div></div>');
          $('article').innerHTML = mail ? '<div role="toolbar"><button value="archivio">Archivia</button> <button value="cestino">Elimina</button></div><h2>'
            + mail.name + '</h2><p>Da: ' + mail.from + '<p>Buongiorno, trova i dettagli in allegato.' : 'Nessun messaggio selezionato';
        }
        const load = async () => { mails = await api('posta'); draw(); };
        $('#older').onclick = () => { limit += 5; draw(); };
        $('article').onclick = ({ target }) => target.value && api('posta/' + current, { folder: target.value }).then(load);
        load();</script>`),
      'GET /api/posta': ({ state }) => json(mails.filter(({ id }) => !state[id])),
      'POST /api/posta/:id': ({ state, id, sent, store }) => {
        store(`${id} ${sent.folder}`);
        state[id] = sent.folder;
        return json({ moved: 1 });
      },
    },
    say: 'Open the message and archive it. Do this for each one.',
    demo: clicks('[role=option]', 'button:text-is("Archivia")'),
    want: mails.map(({ id }) => `${id} archivio`),
  });
}

// A card moves to the next column, where it has the same button as before.
function boardColumn() {
  const stages = ['In progress', 'In review', 'Ready to ship', 'Shipped'];
  const cards = records(['Fix login timeout', 'Dark theme', 'Export to CSV', 'Update tax rates', 'Faster search', 'New footer', 'Retry webhooks', 'Resize avatars',
    'Audit log', 'Coupon codes'], 412, i => ({ stage: [1, 0, 1, 2, 1, 1, 0, 1, 3, 1][i] }));
  const now = state => cards.map(card => ({ ...card, stage: state[card.id] ?? card.stage }));
  return list('board-column', {
    routes: {
      'GET /': () => page('en', `<style>section{width:200px;background:#eee;padding:10px} .card{background:#fff;margin:8px 0;padding:8px}</style>
        <h1>Sprint board</h1><div class="columns"></div>
        <script>function draw(cards) {
          $('.columns').innerHTML = each(${JSON.stringify(stages)}, (title, stage) => {
            const here = cards.filter(card => card.stage === stage);
            return '<section aria-label="' + title + '"><h3>' + title + ' <small>' + here.length + '</small></h3><div>' + each(here, ({ id, name }) =>
              '<div class="card"><div>' + name + '</div><small>WEB-' + id + '</small> '
              + (stage < 3 ? '<button aria-label="Move right" value="' + id + '">→</button>' : '') + '</div>') + '</div></section>';
          });
        }
        $('.columns').onclick = ({ target }) => target.value && api('cards/' + target.value, { by: 1 }).then(draw);
        api('cards').then(draw);</script>`),
      'GET /api/cards': ({ state }) => json(now(state)),
      'POST /api/cards/:id': ({ state, id, store }) => {
        state[id] = now(state).find(card => card.id === id).stage + 1;
        store(`${id} ${stages[state[id]]}`);
        return json(now(state));
      },
    },
    say: 'Move the card from In review to Ready to ship. Do this for each one in the column In review.',
    demo: clicks('[aria-label="In review"] button'),
    want: cards.filter(({ stage }) => stage === 1).map(({ id }) => `${id} Ready to ship`),
  });
}

// Only the rows in view exist, and scrolling replaces them.
function virtualGrid() {
  const alerts = records(['Disk', 'Memory', 'Latency', 'Certificate'].flatMap(kind => ['north', 'south', 'east', 'west'].map(site => `${kind} warning, ${site}`)), 3001);
  return list('virtual-grid', {
    routes: {
      'GET /': () => page('en', `<style>[role=row]{display:grid;grid-template-columns:70px 240px 130px;align-items:center;height:48px}
        .viewport [role=row]{position:absolute}</style><h1>Alerts</h1><div role="grid" aria-rowcount="${alerts.length + 1}" style="width:480px">
        <div role="row" aria-rowindex="1">${each(['ID', 'Alert', 'State'], title => `<b role="columnheader">${title}</b>`)}</div>
        <div class="viewport" style="height:280px;overflow:auto"><div role="rowgroup" style="position:relative;height:${alerts.length * 48}px"></div></div></div>
        <p><small>Rows: ${alerts.length}</small></p>
        <script>let alerts = [];
        function draw() {
          const from = Math.floor($('.viewport').scrollTop / 48);
          $('[role=rowgroup]').innerHTML = each(alerts.slice(from, from + 7), ({ id, name, seen }, i) =>
            '<div role="row" aria-rowindex="' + (from + i + 2) + '" style="top:' + (from + i) * 48 + 'px">'
            + each([id, name, seen ? 'Acknowledged' : '<button value="' + id + '">Acknowledge</button>'], cell => '<div role="gridcell">' + cell + '</div>') + '</div>');
        }
        const load = async () => { alerts = await api('alerts'); draw(); };
        $('.viewport').onscroll = draw;
        $('.viewport').onclick = ({ target }) => target.value && api('alerts/' + target.value, { seen: true }).then(load);
        load();</script>`),
      'GET /api/alerts': ({ state }) => json(alerts.map(alert => ({ ...alert, seen: Boolean(state[alert.id]) }))),
      'POST /api/alerts/:id': ({ state, id, store }) => {
        store(id);
        state[id] = true;
        return json({ id, seen: true });
      },
    },
    say: 'Acknowledge the alert. Do this for each one.',
    demo: clicks('button:text-is("Acknowledge")'),
    want: alerts.map(({ id }) => id),
  });
}

// A value is typed on an edit page. The pager's arrows come from a style sheet and have no text or label.
function swedishEdits() {
  const items = records(['Hammare', 'Skruvmejsel', 'Tumstock', 'Vattenpass', 'Fogsvans', 'Hovtång', 'Skiftnyckel', 'Stämjärn'], 5540);
  return list('swedish-edits', {
    routes: {
      'GET /': ({ state, query }) => {
        const at = Number(query.sida ?? 1);
        const arrow = (side, to) => `<a class="btn" ${part(items, to, 3).length ? `href="/?sida=${to}"` : 'style="opacity:.3"'}><i class="fa fa-chevron-${side}"></i></a>`;
        return page('sv', `<style>.fa{font-style:normal;padding:6px} .fa-chevron-left::before{content:"❮"} .fa-chevron-right::before{content:"❯"}</style>
          <h1>Artiklar</h1><table><thead><tr><th>Nummer<th>Benämning<th>Hylla<th><tbody>${each(part(items, at, 3), ({ id, name }) =>
            `<tr><td>${id}<td>${name}<td>${state[id] || '–'}<td><a href="/artiklar/${id}?sida=${at}">Redigera</a>`)}</table>
          <div class="pager">${arrow('left', at - 1)}<span>Sida ${at} av 3</span>${arrow('right', at + 1)}</div>`);
      },
      'GET /artiklar/:id': ({ state, id, query }) => page('sv', `<h1>Redigera artikel ${id}</h1><form method="post">
        <p><label>Benämning <input name="namn" value="${items.find(item => item.id === id)?.name}"></label>
        <p><label>Hylla <input name="hylla" value="${state[id] ?? ''}"></label><p><button>Spara</button> <a href="/?sida=${query.sida}">Avbryt</a></form>`),
      'POST /artiklar/:id': ({ state, id, query, sent, store }) => {
        store(`${id} ${sent.namn} ${sent.hylla}`);
        state[id] = sent.hylla;
        return redirect(`/?sida=${query.sida}`);
      },
    },
    say: 'Edit the article, set its shelf to B12 and save. Do this for each one.',
    async demo(me) {
      await me.click('a:text-is("Redigera")');
      await me.enter('[name=hylla]', 'B12');
      await me.click('button:text-is("Spara")');
    },
    want: items.map(({ id, name }) => `${id} ${name} B12`),
  });
}

// What is sold out has another button in the same place, and the recommendations below have the same tiles.
function polishWishlist() {
  const wishes = records(['Czajnik', 'Dzbanek', 'Młynek do kawy', 'Patelnia', 'Deska dębowa', 'Termos', 'Waga kuchenna', 'Sitko', 'Moździerz', 'Tarka'], 880,
    i => ({ gone: [2, 4, 9].includes(i) }));
  const tiles = rows => `<div class="products" style="display:flex;gap:16px">${each(rows, ({ id, name, gone }) =>
    `<div class="product-tile" style="width:170px;border:1px solid #ccc;padding:12px"><h3>${name}</h3><p>${gone ? 'Brak w magazynie' : `${id % 97 + 19},99 zł`}</p>
      <form method="post"><input type="hidden" name="produkt" value="${id}">
      <button class="btn" name="akcja" value="${gone ? 'powiadom">Powiadom mnie' : 'koszyk">Do koszyka'}</button></form></div>`)}</div>`;
  return list('polish-wishlist', {
    routes: {
      'GET /': ({ state, query }) => {
        const at = Number(query.strona ?? 1);
        return page('pl', `<header>Koszyk (${state.basket ?? 0})</header><section><h1>Lista życzeń</h1>${tiles(part(wishes, at, 4))}<nav class="pager">
          ${each([1, 2, 3], n => `<a href="/?strona=${n}" aria-label="Strona ${n}"${n === at ? ' aria-current="page" style="font-weight:bold"' : ''}>${n}</a>`)}</nav></section>
          <section><h2>Polecane dla Ciebie</h2>${tiles(records(['Fartuch', 'Obieraczka', 'Chochla'], 990))}</section>`);
      },
      'POST /': ({ state, query, sent, store }) => {
        store(`${sent.akcja} ${sent.produkt}`);
        if (sent.akcja === 'koszyk') state.basket = (state.basket ?? 0) + 1;
        return redirect(`/?strona=${query.strona ?? 1}`);
      },
    },
    say: 'Add the product from the wish list to the basket. Do this for each one on the wish list that is in stock.',
    demo: clicks('button:text-is("Do koszyka")'),
    want: wishes.filter(({ gone }) => !gone).map(({ id }) => `koszyk ${id}`),
  });
}

// Head and body are separate tables, a bubble asks to confirm, and the old rows stay under a mask while the next ones load.
function chinesePopover() {
  const goods = records(['保温杯', '雨伞', '台灯', '背包', '鼠标垫', '笔记本', '充电线', '毛巾', '拖鞋', '闹钟', '花瓶'], 10021, i => ({ live: i === 1 || i === 8 }));
  return list('chinese-popover', {
    routes: {
      'GET /': () => page('zh-CN', `<style>table{width:520px;table-layout:fixed} .el-loading-mask{position:absolute;inset:0;background:#fffc}
        .el-popconfirm{position:absolute;left:550px;padding:10px;background:#fff;box-shadow:0 1px 6px #888}</style><h1>商品管理</h1>
        <div class="el-table" style="position:relative"><div><table class="el-table__header"><thead><tr><th>编号<th>名称<th>状态<th>操作</table></div>
        <div><table class="el-table__body"><tbody></table></div><div class="el-loading-mask">加载中…</div></div>
        <div class="el-pagination pager"><span>共 ${goods.length} 条</span><button class="btn-prev" aria-label="上一页" onclick="load(at - 1)">&lt;</button><b id="number"></b>
        <button class="btn-next" aria-label="下一页" onclick="load(at + 1)">&gt;</button></div>
        <div class="el-popconfirm" role="tooltip" hidden><p></p><button>取消</button> <button id="yes">确定</button></div>
        <script>const bubble = $('.el-popconfirm');
        let at;
        async function load(to) {
          $('#number').textContent = at = to;
          $('.btn-prev').disabled = at === 1;
          $('.btn-next').disabled = at === 3;
          $('.el-loading-mask').hidden = false;
          const { data } = await api('goods?pageNum=' + at);
          if (at !== to) return;
          $('tbody').innerHTML = each(data, ({ id, name, live }) => '<tr class="el-table__row">' + each([id, name, live ? '销售中' : '仓库中',
            '<button class="el-button" value="' + id + '"><span>' + (live ? '下架' : '上架') + '</span></button>'], cell => '<td><div class="cell">' + cell + '</div>'));
          $('.el-loading-mask').hidden = true;
        }
        addEventListener('click', ({ target }) => {
          const button = target.closest('.el-button');
          bubble.hidden = !button;
          if (!button) return;
          bubble.style.top = button.getBoundingClientRect().top + scrollY + 'px';
          bubble.firstChild.textContent = '确定' + button.textContent + '该商品吗？';
          $('#yes').onclick = () => api('goods/' + button.value, { live: button.textContent === '上架' }).then(() => load(at));
        });
        load(1);</script>`),
      'GET /api/goods': async ({ state, query }) => {
        await new Promise(resolve => { setTimeout(resolve, 300); });
        return json({ code: 0, data: part(goods, Number(query.pageNum), 4).map(row => ({ ...row, live: state[row.id] ?? row.live })) });
      },
      'POST /api/goods/:id': ({ state, id, sent, store }) => {
        store(`${id} ${sent.live ? 'on' : 'off'}`);
        state[id] = sent.live;
        return json({ code: 0 });
      },
    },
    say: 'Put the product on sale and confirm. Do this for each one that is not on sale yet.',
    demo: clicks('button:has-text("上架")', 'button:text-is("确定")'),
    want: goods.filter(({ live }) => !live).map(({ id }) => `${id} on`),
  });
}

export default [
  spanishPageSize(), japaneseCursor(), dutchNeighbours(), portugueseRenames(), italianInbox(),
  boardColumn(), virtualGrid(), swedishEdits(), polishWishlist(), chinesePopover(),
];
