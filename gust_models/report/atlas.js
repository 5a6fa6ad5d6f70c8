"use strict";
// Names reach the page only as text nodes, never as markup.
const KINDS = [["missense", "#009E73"], ["in-frame", "#E69F00"], ["truncating", "#222222"]];
const DOMAIN_COLOURS = ["#9ecae9", "#f3c98b", "#e3b5d0", "#a8dbc0", "#d9d58c", "#c5bce6", "#f0b3a3", "#b8c4cc"];
const ROLES = { OG: "oncogene", TSG: "tumour suppressor", unclear: "unclear" };
const FIRST_ROWS = 20, TYPES_NAMED = 3;
const byId = id => document.getElementById(id);
let types, genes, shownGene, breadth = null, showsAll = false;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const badge = role => html("span", { class: `role ${role}` }, ROLES[role]);
const note = text => html("p", { class: "note" }, text);
const key = entries => html("p", { class: "key" },
  ...entries.map(([name, colour]) => html("span", {}, html("i", { style: `background: ${colour}` }), name)));
const share = it => `${(100 * it.share).toFixed(it.share < 0.1 ? 1 : 0)}%`;
const probability = it => Math.min(it.p, 0.99).toFixed(2);
const chosenType = () => byId("type").value === "" ? null : Number(byId("type").value);
const findingIn = (gene, type) => gene.findings.find(it => it.type === type);

function listed() {
  const asked = byId("search").value.trim(), type = chosenType(), weak = byId("weak").checked;
  if (asked) {
    // A search ignores the filters, or a gene would seem to be missing.
    const name = asked.toUpperCase().replace(/^(ENS\w+)\.\d+$/, "$1");
    const exact = genes.filter(gene => gene.names.includes(name));
    if (exact.length) return { rows: exact, words: `“${asked}” is ${exact.map(it => it.gene).join(" or ")}.` };
    const begun = genes.filter(gene => [gene.gene, gene.mouse_gene].some(it => it?.toUpperCase().startsWith(name)));
    const others = begun.length ? " These are other genes, whose symbols begin so:" : "";
    return { rows: begun, words: `No gene named “${asked}” is in the atlas.${others}` };
  }
  if (breadth) {
    const rows = genes.filter(gene => gene.driven >= breadth.least && gene.driven <= breadth.most);
    return { rows, words: `Drivers of ${breadth.label}: ${rows.length}.` };
  }
  if (type === null) {
    const rows = genes.filter(gene => weak || gene.driven);
    return { rows, words: `${counted(rows.length, weak ? "gene" : "driver")}, the most widespread first.` };
  }
  const rows = genes.map(gene => [gene, findingIn(gene, type)])
    .filter(([, it]) => it && (weak || it.drives))
    .sort(([, a], [, b]) => b.drives - a.drives || b.share - a.share)
    .map(([gene]) => gene);
  const words = `${counted(rows.length, weak ? "gene" : "driver")} in ${types[type].cancer_type}, the commonest first.`;
  return { rows, words, type };
}

function geneRow(gene, type) {
  const own = findingIn(gene, type), others = gene.findings.filter(it => it.drives && it !== own);
  const named = list => list.slice(0, TYPES_NAMED).map(it => `${types[it.type].cancer_type} ${share(it)}`).join(", ")
    + (list.length > TYPES_NAMED ? ` and ${list.length - TYPES_NAMED} more` : "");
  let where = named(others);
  if (own) {
    where = `${share(own)} of tumours${own.drives ? "" : ", only suggestive"}; drives ${counted(others.length, "other type")}`;
  } else if (!others.length) {
    where = gene.findings.length ? `Only suggestive: ${named(gene.findings)}` : "Only faint signs";
  }
  const button = html("button", { class: "link" }, gene.gene);
  button.onclick = () => showGene(gene);
  const known = gene.known_role ? `known ${gene.known_role}` : "";
  return html("tr", {}, html("td", { class: "gene" }, button),
    ...[badge((own ?? gene).role), known, where].map(cell => html("td", {}, cell)));
}

function showList() {
  const { rows, words, type } = listed(), shown = showsAll ? rows : rows.slice(0, FIRST_ROWS);
  byId("count").textContent = words;
  byId("genes").hidden = !rows.length;
  byId("genes").tBodies[0].replaceChildren(...shown.map(gene => geneRow(gene, type)));
  byId("more").hidden = shown.length === rows.length;
  byId("more").textContent = `Show all ${rows.length}`;
}

function domainBar(gene, scale) {
  const { x, width, colours } = scale, length = gene.protein_length;
  const parts = [svg("rect", { x: x(1), y: 7, width: x(length) - x(1), height: 6, fill: "#ccd2d8" })];
  for (const { start, end, domain } of gene.domains) {
    const span = x(end) - x(start);
    parts.push(svg("rect", { x: x(start), y: 1, width: Math.max(span, 1), height: 18, rx: 2, fill: colours.get(domain) },
      svg("title", {}, `${domain}: ${start} to ${end}`)));
    if (span > 7 * domain.length) parts.push(svg("text", { x: x(start) + span / 2, y: 14, "text-anchor": "middle" }, domain));
  }
  const step = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000].find(it => x(it) - x(0) > 50) ?? length;
  for (let at = step; at <= length && x(at) < width - 14; at += step) {
    parts.push(svg("text", { x: x(at), y: 33, "text-anchor": "middle", fill: "#57616b" }, at));
  }
  return svg("svg", { width, height: 38, role: "img", "aria-label": "Domains" }, ...parts);
}

function track(gene, type, scale) {
  const { x, width, colours } = scale, base = 66, counts = new Map();
  let unplaced = 0;
  for (const [own, kind, residue, count] of gene.marks) {
    if (type !== null && own !== type) continue;
    if (!residue) { unplaced += count; continue; }
    const at = Math.min(residue, gene.protein_length) * KINDS.length + kind;
    counts.set(at, (counts.get(at) ?? 0) + count);
  }
  const marks = [...counts].map(([at, count]) => ({ residue: Math.floor(at / KINDS.length), kind: at % KINDS.length, count }))
    .sort((a, b) => b.count - a.count);
  // Single mutations stay low, or each would look like a peak.
  const top = Math.max(5, marks[0]?.count ?? 0), y = count => base - 2 - 46 * count / top;
  const parts = gene.domains.map(({ start, end, domain }) =>
    svg("rect", { x: x(start), y: 0, width: x(end) - x(start), height: base, fill: colours.get(domain), opacity: 0.22 }));
  parts.push(svg("path", { d: `M${x(1)} ${base}H${x(gene.protein_length)}`, stroke: "#8a939c" }));
  KINDS.forEach(([, colour], kind) => {
    const own = marks.filter(it => it.kind === kind), path = end => own.map(it => `M${x(it.residue)} ${y(it.count)}${end}`).join("");
    parts.push(svg("path", { d: path(`V${base}`), stroke: colour }),
      svg("path", { d: path("h0"), stroke: colour, "stroke-width": 4, "stroke-linecap": "round" }));
  });
  const labelled = [];
  for (const { residue, kind, count } of marks) {
    const hotspot = kind < 2 && count > 2 && gene.hotspots.find(it => it.residue === residue);
    if (!hotspot) continue;
    const text = `${hotspot.label} ×${count}`, half = 3.6 * text.length;
    const at = Math.min(Math.max(x(residue), half), width - half);
    const isCrossed = marks.some(it => it.count > count && Math.abs(x(it.residue) - at) < half + 2);
    if (isCrossed || labelled.some(it => Math.abs(it.at - at) < it.half + half)) continue;
    labelled.push({ at, half });
    parts.push(svg("text", { x: at, y: y(count) - 6, "text-anchor": "middle" }, text));
  }
  const name = type === null ? "All cancer types" : types[type].cancer_type, found = findingIn(gene, type);
  const facts = found
    ? `${share(found)} of ${types[type].tumours} tumours · P(driver) ${probability(found)} · ${found.drives ? ROLES[found.role] : "only suggestive"}`
    : counted(marks.reduce((sum, it) => sum + it.count, unplaced), "mutation");
  return html("div", { class: "track" }, html("b", {}, name), ` ${facts}`, unplaced ? ` · ${unplaced} not drawn` : "",
    svg("svg", { width, height: base + 2, role: "img", "aria-label": `Mutations in ${name}` }, ...parts));
}

function hotspotTable(gene) {
  if (!gene.hotspots.length) return [note("No hotspot of missense or in-frame mutations.")];
  const row = (tag, cells) => html("tr", {}, ...cells.map(cell => html(tag, {}, cell ?? "–")));
  const rows = gene.hotspots.map(it => row("td", [it.label, it.mouse_label, it.mutations, it.domain,
    it.types.map(type => `${type.cancer_type} ${type.mutations}`).join(", ")]));
  const table = html("table", {}, html("thead", {}, row("th", ["Human", "Mouse", "Count", "Domain", "Mostly in"])), html("tbody", {}, ...rows));
  return [html("div", { class: "scroll" }, table),
    gene.mouse_length ? note(`Mouse residues are those of an isoform of ${gene.mouse_length}.`) : ""];
}

function showGene(gene) {
  shownGene = gene;
  byId("name").textContent = gene.gene;
  const facts = [
    ["Role from mutations", badge(gene.role), gene.driven ? "" : " on weak evidence"],
    ["In the literature", ROLES[gene.known_role] ?? "none settled"],
    ["Drives", `${gene.driven || "none"} of ${counted(types.length, "cancer type")}`],
    ["Mouse gene", gene.mouse_gene ?? "no one-to-one orthologue"],
  ];
  const list = html("dl", {}, ...facts.flatMap(([name, ...value]) => [html("dt", {}, name), html("dd", {}, ...value)]));
  byId("about").replaceChildren(list);
  if (!byId("gene").open) byId("gene").showModal();
  // Drawn at the screen's own size, so that text is never scaled down. A scrollbar may yet appear.
  const width = list.clientWidth - 16, names = [...new Set(gene.domains.map(it => it.domain))];
  const colours = new Map(names.map((name, index) => [name, DOMAIN_COLOURS[index % DOMAIN_COLOURS.length]]));
  const scale = { width, colours, x: residue => 3 + (width - 6) * residue / gene.protein_length };
  const shown = new Set([chosenType(), ...gene.findings.map(it => it.type)].filter(type => type !== null));
  byId("about").append(
    html("h3", {}, `Mutations along its ${counted(gene.protein_length, "residue")}`), key(KINDS),
    track(gene, null, scale), domainBar(gene, scale),
    names.length ? key([...colours]) : note("The atlas has no domains for this isoform."),
    ...[...shown].map(type => track(gene, type, scale)),
    note("Each row has its own scale. Mutations whose residue is unknown, as are many indels and splice sites, are not drawn and make no hotspot."),
    html("h3", {}, "Hotspots"), ...hotspotTable(gene));
}

async function start() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), char => char.charCodeAt(0));
  ({ types, genes } = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  byId("filters").oninput = event => {
    if (event.target.id !== "search") byId("search").value = "";
    breadth = null;
    showsAll = false;
    showList();
  };
  byId("more").onclick = () => { showsAll = true; showList(); };
  for (const bar of document.querySelectorAll(".breadth")) {
    bar.onclick = () => {
      const [least, most] = bar.dataset.range.split(" ").map(Number);
      breadth = { least, most, label: bar.firstChild.textContent };
      byId("search").value = byId("type").value = "";
      showList();
      byId("filters").scrollIntoView();
    };
  }
  byId("close").onclick = () => byId("gene").close();
  byId("gene").onclick = event => event.target === byId("gene") && byId("gene").close();
  let width = innerWidth;
  addEventListener("resize", () => {
    if (byId("gene").open && innerWidth !== width) showGene(shownGene);
    width = innerWidth;
  });
  showList();
  document.body.classList.add("live");
}
start();
