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

const badge = (call, words = call) => element("span", { className: `role ${call}` }, words);
const doubt = (word) => (word ? [" ", element("span", { className: `doubt ${word}` }, word)] : []);

// The table

const searchable = ["gene", "gene_id", "input_gene", "human_orthologue"].filter((key) => key in genes);
const names = genes.gene.map((_, row) => searchable.map((key) => genes[key][row]).join("\n").toLowerCase());
const headings = [...byId("all").tHead.rows[0].cells];
let ordered = genes.gene.map((_, row) => row);
let [matching, first, isSorted] = [ordered, 0, false];

function cell(column, row) {
  let content = genes[column.key][row];
  if (column.key === "call") content = badge(content);
  if (column.key === "gene") {
    content = opener(element("span", {}, content));
    content.dataset.gene = row;
  }
  const beside = column.key === "call" ? doubt(genes.role_doubt[row]) : [];
  return element("td", { className: column.key + (column.is_number ? " number" : "") }, content, ...beside);
}

function showPage(start) {
  first = start;
  const rows = matching.slice(first, first + pageRows);
  byId("all").tBodies[0].replaceChildren(...rows.map((row) => element("tr", {}, ...columns.map((it) => cell(it, row)))));
  const [from, to, total] = [first + 1, first + rows.length, matching.length].map((n) => n.toLocaleString("en"));
  byId("count").textContent = rows.length ? `${from} to ${to} of ${total}` : "No mutated gene matches";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + pageRows >= matching.length;
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/[\s,;]+/).filter(Boolean);
  const call = byId("call").value;
  matching = ordered.filter(
    (row) => (!call || genes.call[row] === call) && (!words.length || words.some((word) => names[row].includes(word))),
  );
  // AR itself comes before the hundreds of names that contain it.
  const isExact = (row) => words.includes(genes.gene[row].toLowerCase());
  if (words.length && !isSorted) matching.sort((a, b) => isExact(b) - isExact(a));
  showPage(0);
}

function sortBy(column, heading) {
  const startsHigh = column.is_number && !["q", "own_q"].includes(column.key);
  const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : startsHigh;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = isDescending ? "descending" : "ascending";
  const texts = genes[column.key];
  const numbers = texts.map((text) => (text.startsWith(">") ? 1 : Number(text)));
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

function changes(gene) {
  const found = new Map();
  (gene.changes ?? []).forEach((change, i) => {
    const name = `${change} ${gene.consequences[i]}`;
    if (!found.has(name)) found.set(name, { change, consequence: gene.consequences[i], carriers: new Set() });
    found.get(name).carriers.add(data.samples[gene.carriers[i]]);
  });
  const rows = [...found.values()].sort((a, b) => b.carriers.size - a.carriers.size).map(({ change, consequence, carriers }) => {
    const more = carriers.size > CARRIERS_SHOWN ? ` and ${carriers.size - CARRIERS_SHOWN} more` : "";
    return element("tr", {},
      element("td", {}, change),
      element("td", {}, consequence.replace("_", " ")),
      element("td", { className: "number" }, carriers.size),
      element("td", { className: "carriers" }, [...carriers].slice(0, CARRIERS_SHOWN).join(", ") + more));
  });
  const titles = ["Change", "Type", "Tumours", "In"].map((title, i) => element("th", { className: i === 2 ? "number" : "" }, title));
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
  dialog.replaceChildren(element("div", {}, heading, key(gene), plot, facts(gene), changes(gene)));
  dialog.showModal();
  const rates = Object.hasOwn(data.rates, gene.gene_id) ? data.rates[gene.gene_id] : null;
  plot.append(drawProtein(gene, rates, plot.clientWidth, data));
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
document.body.classList.add("live");
