// What a searched word means, by the names of report/search.py.

const UNMUTATED = -1;

// From each name in lower case to its genes. A name's best claim hides any worse one.
function nameIndex({ genes, names }) {
  const index = new Map();
  const add = (rank, name, gene, row) => {
    if (!name) return;
    const known = index.get(name.toLowerCase());
    if (!known) index.set(name.toLowerCase(), { rank, name, genes: new Map([[gene, row]]) });
    else if (known.rank === rank) known.genes.set(gene, row);
  };
  for (const key of ["gene", "gene_id"]) genes[key].forEach((name, row) => add(0, name, genes.gene[row], row));
  names.gene.forEach((gene, i) => add(1, gene, gene, names.row[i]));
  for (const key of ["input_gene", "human_orthologue"]) genes[key]?.forEach((name, row) => add(2, name, genes.gene[row], row));
  const each = (list, visit) => list?.forEach((text, i) => visit((text ?? "").split(" "), names.gene[i], names.row[i]));
  each(names.human, ([symbol], gene, row) => add(2, symbol, gene, row));
  each(names.others, (others, gene, row) => others.forEach((name) => add(3, name, gene, row)));
  each(names.human, (others, gene, row) => others.forEach((name) => add(4, name, gene, row)));
  return index;
}

// The rows that `word` names, whether names that only contain it may show, and what to tell.
function meaning(word, index) {
  const known = index.get(word.toLowerCase());
  if (!known) return { word, rows: [], isLoose: true, said: [] };
  const said = [...known.genes].flatMap(([gene, row]) => {
    const isOwn = gene.toLowerCase() === word.toLowerCase();
    if (row >= 0) return isOwn ? [] : [`${known.name} is ${gene}.`];
    return [`${isOwn ? gene : `${known.name} (${gene})`}: ${row === UNMUTATED ? "no mutations" : "not among the genes analysed"}.`];
  });
  const rows = [...known.genes.values()].filter((row) => row >= 0);
  return { word, rows, isLoose: known.rank === 0, said };
}
