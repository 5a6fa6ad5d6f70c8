// The table of all genes, and the dialog for one. Names enter the page only as text nodes.

const byId = (id) => document.getElementById(id);
const bytes = Uint8Array.from(atob(byId("data").textContent), (char) => char.charCodeAt(0));
const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
const { genes, columns, pageRows } = data;
const CARRIERS_SHOWN = 3;

function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

function opener(node) {
  return Object.assign(node, { tabIndex: 0, role: "button" });
}

function geneLink(name, row) {
  const link = opener(element("span", {}, name));
  link.dataset.gene = row;
  return link;
}

function counted(first, shown, total) {
  const [from, to, of] = [first + 1, first + shown, total].map((n) => n.toLocaleString("en"));
  return `${from} to ${to} of ${of}`;
}

const badge = (call, words = call) => element("span", { className: `role ${call}` }, words);
const doubt = (word) => (word ? [" ", element("span", { className: `doubt ${word}` }, word)] : []);

// The table

const searchable = ["gene", "gene_id", "input_gene", "human_orthologue"].filter((key) => key in genes);
const names = genes.gene.map((_, row) => searchable.map((key) => genes[key][row]).join("\n").toLowerCase());
const headings = [...byId("all").tHead.rows[0].cells];
let ordered = genes.gene.map((_, row) => row);
let [matching, first, isSorted, index] = [ordered, 0, false, null];

function cell(column, row) {
  let content = genes[column.key][row];
  if (column.key === "call") content = badge(content);
  if (column.key === "gene") content = geneLink(content, row);
  let beside = column.key === "call" ? doubt(genes.role_doubt[row]) : [];
  if (column.key.startsWith("dnds") && content) {
    const [estimate, interval] = content.split(" ");
    [content, beside] = [estimate, [" ", element("small", {}, interval)]];
  }
  return element("td", { className: column.key + (column.is_number ? " number" : "") }, content, ...beside);
}

function showPage(start) {
  first = start;
  const rows = matching.slice(first, first + pageRows);
  byId("all").tBodies[0].replaceChildren(...rows.map((row) => element("tr", {}, ...columns.map((it) => cell(it, row)))));
  byId("count").textContent = rows.length ? counted(first, rows.length, matching.length) : "No mutated gene matches";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + pageRows >= matching.length;
}

function filter() {
  const words = byId("search").value.split(/[\s,;]+/).filter(Boolean);
  const meanings = words.map((word) => meaning(word, (index ??= nameIndex(data))));
  const exact = new Set(meanings.flatMap((it) => it.rows));
  const parts = meanings.filter((it) => it.isLoose).map((it) => it.word.toLowerCase());
  const isMeant = (row) => !words.length || exact.has(row) || parts.some((part) => names[row].includes(part));
  const call = byId("call").value;
  matching = ordered.filter((row) => (!call || genes.call[row] === call) && isMeant(row));
  // AR itself comes before the hundreds of names that contain it.
  if (words.length && !isSorted) matching.sort((a, b) => exact.has(b) - exact.has(a));
  const partial = meanings.filter((it) => it.isLoose && !it.rows.length && matching.length);
  byId("meant").textContent = [
    ...meanings.flatMap((it) => it.said),
    ...partial.map((it) => `No mutated gene is named “${it.word}”; names that contain it are shown.`),
  ].join(" ");
  showPage(0);
}

function sortBy(column, heading) {
  const startsHigh = column.is_number && !["q", "own_q"].includes(column.key);
  const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : startsHigh;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = isDescending ? "descending" : "ascending";
  const texts = genes[column.key];
  const numbers = texts.map((text) => (text.startsWith(">") ? 1 : parseFloat(text)));
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = column.is_number ? (a, b) => numbers[a] - numbers[b] : (a, b) => collator.compare(texts[a], texts[b]);
  ordered.sort((a, b) => !texts[a] - !texts[b] || (isDescending ? compare(b, a) : compare(a, b)) || a - b);
  isSorted = true;
  filter();
}

// One gene

function facts(gene) {
  const ends = (name) => ["low", "high"].map((end) => gene[`log_${name}_${end}`].toFixed(2));
  const interval = (name) => `${gene[name]} (95% interval ${ends(name).join(" to ")})`;
  const entries = {
    Reason: gene.reason,
    Id: gene.gene_id,
    Tumours: gene.tumours,
    Calls: gene.before && `${gene.after} counted, of ${gene.before} before the screen`,
    "P(false)": gene.false,
    q: gene.q,
    "Cohort's q": gene.own_q,
    Literature: gene.known_role,
    Confident: gene.confident,
    Probabilities: gene.p_pg !== null && `OG ${gene.p_og.toFixed(3)}, TSG ${gene.p_tsg.toFixed(3)}, passenger ${gene.p_pg.toFixed(3)}`,
    "Excess mutations": gene.excess,
    "dN/dS, missense": gene.dnds_missense,
    "dN/dS, truncating": gene.dnds_truncating,
    "dN/dS, in-frame": gene.dnds_inframe,
    "log ω": gene.omega && interval("omega"),
    "log φ": gene.phi && interval("phi"),
    Human: gene.human_orthologue,
    "Listed as": gene.listed,
    "Property score": gene.score,
  };
  const given = Object.entries(entries).filter(([, value]) => value);
  return element("dl", {}, ...given.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

function key(gene) {
  const entry = (mark, total) =>
    element("span", {}, shape("svg", { width: 12, height: 12 }, head(mark, 6, 6)), `${total} ${mark.name}`);
  return element("p", { className: "key" }, ...data.marks.flatMap((mark, i) => (gene.totals[i] ? [entry(mark, gene.totals[i])] : [])));
}

// What the table of driver mutations says of a gene's changes.
function traced(row) {
  const { columns = [], rows = { row: [] } } = data.listings.mutations ?? {};
  const places = new Map(rows.row.flatMap((own, i) => (own === row ? [[`${rows.change[i]} ${rows.consequence[i]}`, i]] : [])));
  const shown = columns.filter((it) => places.size && ["p", "human", "atlas", "domain", "clonal"].includes(it.key));
  const cells = (name) => shown.map((it) => element("td", { className: it.is_number ? "number" : "" }, rows[it.key][places.get(name)] ?? ""));
  return { shown, cells };
}

function carrierList(names) {
  const [few, rest] = [names.slice(0, CARRIERS_SHOWN), names.slice(CARRIERS_SHOWN)];
  const more = element("details", {}, element("summary", {}, `and ${rest.length} more`), rest.join(", "));
  return element("td", { className: "carriers" }, few.join(", "), ...(rest.length ? [more] : []));
}

function changes(gene, row) {
  const known = traced(row);
  const found = new Map();
  (gene.changes ?? []).forEach((change, i) => {
    const name = `${change} ${gene.consequences[i]}`;
    if (!found.has(name)) found.set(name, { change, consequence: gene.consequences[i], carriers: new Set() });
    found.get(name).carriers.add(data.samples[gene.carriers[i]]);
  });
  const rows = [...found.values()].sort((a, b) => b.carriers.size - a.carriers.size).map(({ change, consequence, carriers }) => {
    return element("tr", {},
      element("td", {}, change),
      element("td", {}, consequence.replace("_", " ")),
      element("td", { className: "number" }, carriers.size),
      ...known.cells(`${change} ${consequence}`),
      carrierList([...carriers]));
  });
  const headed = [{ title: "Change" }, { title: "Type" }, { title: "Tumours", is_number: true }, ...known.shown, { title: "In" }];
  const titles = headed.map((it) => element("th", { className: it.is_number ? "number" : "" }, it.title));
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...titles)), element("tbody", {}, ...rows));
  return element("div", { className: "scroll" }, table);
}

function openGene(row) {
  const gene = Object.fromEntries(Object.entries(genes).map(([name, values]) => [name, values[row]]));
  const [dialog, plot] = [byId("gene"), element("div", {})];
  const heading = element("header", {},
    element("h2", { id: "gene-name" }, gene.gene),
    badge(gene.call, data.roleNames[gene.call]),
    ...doubt(gene.role_doubt),
    element("button", { onclick: () => dialog.close() }, "Close"));
  dialog.replaceChildren(element("div", {}, heading, key(gene), plot, facts(gene), changes(gene, row)));
  dialog.showModal();
  const own = (byGene) => (Object.hasOwn(byGene, gene.gene_id) ? byGene[gene.gene_id] : null);
  plot.append(drawProtein(gene, own(data.rates), own(data.atlas), plot.clientWidth, data));
  dialog.scrollTop = 0;
}

columns.forEach((column, i) =>
  headings[i].replaceChildren(element("button", { onclick: () => sortBy(column, headings[i]) }, column.title)));
document.querySelectorAll("[data-gene]").forEach(opener);
document.addEventListener("click", ({ target }) => {
  if (target.dataset.gene) openGene(Number(target.dataset.gene));
  else if (target === byId("gene")) target.close();
});
document.addEventListener("keydown", (event) => {
  if (!event.target.dataset?.gene || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  event.target.click();
});
byId("filters").oninput = filter;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("previous").onclick = () => showPage(first - pageRows);
byId("next").onclick = () => showPage(first + pageRows);
filter();
for (const root of document.querySelectorAll("[data-listing]")) pageListing(root, data.listings[root.dataset.listing], data.listedRows);
// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("main details:not([open])");
  folded.forEach((it) => (it.open = true));
  addEventListener("afterprint", () => folded.forEach((it) => (it.open = false)), { once: true });
});
document.body.classList.add("live");
