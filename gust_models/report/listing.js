// Filters and pages the table of mutations or of tumours.

function pageListing(root, { columns, rows }, pageRows) {
  const [search, count, previous, next] = root.querySelectorAll("input, .count, button");
  const all = rows[columns[0].key].map((_, row) => row);
  let [matching, first, texts] = [all, 0, null];
  const cellOf = (column, row) => {
    const text = rows[column.key][row];
    const content = column.key === "gene" ? geneLink(text, Number(rows.row[row])) : text;
    const node = element("td", { className: column.key + (column.is_number ? " number" : "") }, content);
    if (column !== columns[0]) node.dataset.title = column.title;
    return node;
  };
  function show(start) {
    first = start;
    const shown = matching.slice(first, first + pageRows);
    root.querySelector("tbody").replaceChildren(...shown.map((row) => element("tr", {}, ...columns.map((it) => cellOf(it, row)))));
    count.textContent = shown.length ? counted(first, shown.length, matching.length) : "Nothing matches";
    previous.disabled = first === 0;
    next.disabled = first + pageRows >= matching.length;
  }
  search.oninput = () => {
    texts ??= all.map((row) => columns.map((it) => rows[it.key][row]).join(" ").toLowerCase());
    const phrase = search.value.trim().toLowerCase();
    const words = phrase.split(/\s+/);
    // "Kras p.G12D" means that change in that gene, if any row has it so.
    matching = all.filter((row) => texts[row].includes(phrase));
    if (!matching.length) matching = all.filter((row) => words.every((word) => texts[row].includes(word)));
    show(0);
  };
  previous.onclick = () => show(first - pageRows);
  next.onclick = () => show(first + pageRows);
  show(0);
}
