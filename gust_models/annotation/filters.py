"""--exclude, --keep, --genes and --engineered: the calls and genes that the user singles out."""

import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from gust_models.annotation.assemblies import (
    check_bases,
    check_regions,
    check_stated_assembly,
    tally_fits,
)
from gust_models.annotation.events import ALT_LENGTH, REF_LENGTH
from gust_models.annotation.from_file import FileAnnotator
from gust_models.annotation.from_reference import ReferenceAnnotator
from gust_models.errors import GustError
from gust_models.files.quoting import first_few, shortened
from gust_models.genes.intervals import covered_bases
from gust_models.genes.names import BARE_NAME, resolve_names
from gust_models.inputs.effects import short_changes
from gust_models.inputs.regions import Panel, read_exclusions
from gust_models.inputs.sites import lettered_chromosomes
from gust_models.reference.reference import SPLICE_SITE
from gust_models.vocabulary import SPLICE

Annotator = FileAnnotator | ReferenceAnnotator
_VARIANT = ["chrom", "pos", "ref", "alt"]
_NAMES_SHOWN = 10
_SAMPLED_A_BATCH = 2000

_SCHEMA = pl.Schema(dict.fromkeys(("sample", "entry", "name", "text"), pl.String))


def listed_calls(path: Path, rows: pl.DataFrame, annotator: Annotator) -> pl.Series:
    """Whether each call is one of the file's variants, or touches one of its regions."""
    changes = _single_changes(rows.select(_VARIANT).with_row_index("row"))
    bases = changes.filter(REF_LENGTH == 1).group_by("chrom", "pos").agg(base=pl.col("ref").min())
    tallies, sampled = [], []

    def matching(variants: pl.DataFrame) -> pl.DataFrame:
        variants = lettered_chromosomes(variants, annotator.species)
        sampled.append(variants.gather_every(len(variants) // _SAMPLED_A_BATCH + 1))
        known = _single_changes(annotator.normalise(variants))
        known = known.join(bases, on=["chrom", "pos"], how="left")
        # Without a reference, the calls themselves tell the base at each of their positions.
        as_called = pl.when(REF_LENGTH == 1).then(pl.col("ref") == pl.col("base"))
        tallies.append(tally_fits(known, pl.coalesce("ref_matches", as_called)))
        return known.select(_VARIANT).join(changes, on=_VARIANT, how="semi")

    exclusions = read_exclusions(path, matching)
    regions = lettered_chromosomes(exclusions.regions, annotator.species)
    check_stated_assembly(str(path), exclusions.assembly, annotator.assembly)
    check_bases(tallies, annotator.assembly)
    check_regions(
        path,
        pl.concat([regions, _spans(pl.concat(sampled))]),
        annotator.species,
        annotator.assembly,
    )
    unlisted = changes.join(exclusions.variants, on=_VARIANT, how="anti")["row"]
    is_listed = ~pl.int_range(len(rows), dtype=pl.UInt32, eager=True).is_in(unlisted.implode())
    return is_listed | pl.Series(covered_bases(_spans(rows), regions) > 0)


def panel_genes(
    path: Path, panel: Panel, genes: pl.DataFrame, annotator: Annotator
) -> tuple[pl.DataFrame, list[str]]:
    """The genes that the panel covers, with the share `covered`; and notes."""
    if not panel.genes:
        regions = lettered_chromosomes(panel.regions, annotator.species)
        check_regions(path, regions, annotator.species, annotator.assembly)
        genes = genes.with_columns(covered=annotator.covered_share(genes, regions))
        return genes.filter(pl.col("covered") > 0), []
    found = find_genes(pl.Series(panel.genes), genes, annotator.species)
    found = found.join(genes, on="gene_id", how="semi")
    unknown = sorted(set(panel.genes).difference(found["name"]))
    listed = first_few([shortened(name) for name in unknown], _NAMES_SHOWN)
    told = (
        f"{len(unknown):,} of the {len(panel.genes):,} names in --genes {path} match no "
        f"{annotator.species} gene of known length: {listed}"
    )
    if len(unknown) > len(panel.genes) / 2:
        raise GustError(f"{told}; give this species' symbols or Ensembl ids, one a line")
    genes = genes.join(found, on="gene_id", how="semi", maintain_order="left")
    return genes, [f"{told}."] if unknown else []


def calls_on_panel(
    rows: pl.DataFrame, panel: Panel, genes: pl.DataFrame, species: str
) -> pl.Series:
    in_gene = rows["gene_id"].is_in(genes["gene_id"].implode())
    if panel.genes:
        return in_gene
    # A BED of exact exons stops short of their splice sites, which are sequenced all the same.
    reach = (rows["consequence"] == SPLICE).cast(int) * SPLICE_SITE
    spans = _spans(rows).with_columns(pl.col("start") - reach, pl.col("end") + reach)
    return in_gene & pl.Series(
        covered_bases(spans, lettered_chromosomes(panel.regions, species)) > 0
    )


def _spans(variants: pl.DataFrame) -> pl.DataFrame:
    """The bases that each variant replaces, or the two beside an insertion."""
    pos, length = pl.col("pos"), REF_LENGTH.cast(pl.Int64)
    return variants.select("chrom", start=pos - (length == 0), end=pos + length.clip(1) - 1)


def _single_changes(variants: pl.DataFrame) -> pl.DataFrame:
    """Multi-base substitutions split into SNVs, as callers differ in which they write."""
    is_several = (REF_LENGTH == ALT_LENGTH) & (REF_LENGTH > 1)
    at = pl.col("at")
    split = (
        variants.filter(is_several)
        .with_columns(at=pl.int_ranges(REF_LENGTH))
        .explode("at")
        .with_columns(pl.col("pos") + at, pl.col("ref", "alt").str.slice(at, 1))
        .filter(pl.col("ref") != pl.col("alt"))
    )
    return pl.concat([variants.filter(~is_several), split.drop("at")])


def engineered_alleles(
    entries: Iterable[tuple[str | None, str]], genes: pl.DataFrame, species: str
) -> pl.DataFrame:
    """sample, entry, gene_id and protein_change, from pairs of a tumour (None for all) and text.

    The text is `GENE` or `GENE:CHANGE`, or several of them between commas or semicolons.
    """
    alleles = pl.DataFrame(
        [
            (sample, entry, *_parts(entry))
            for sample, text in entries
            for entry in re.findall(r"[^,;|\s]+", re.sub(r"\s*:\s*", ":", text))
        ],
        _SCHEMA,
        orient="row",
    )
    alleles = alleles.with_columns(protein_change=short_changes(alleles["text"]))
    alleles = alleles.join(find_genes(alleles["name"], genes, species), on="name", how="left")
    has_no_change = pl.col("text").is_not_null() & pl.col("protein_change").is_null()
    wrong = alleles.filter(pl.col("gene_id").is_null() | has_no_change)["entry"].unique().sort()
    if len(wrong):
        listed = ", ".join(f"'{shortened(entry)}'" for entry in wrong.head(10))
        raise GustError(
            f"the engineered alleles {listed} name no {species} gene, or no change of its protein; "
            "write them as Kras or Kras:p.G12D, and leave out foreign genes such as Cre"
        )
    return alleles.select("sample", "entry", "gene_id", "protein_change").sort(pl.all())


def engineered_calls(rows: pl.DataFrame, alleles: pl.DataFrame) -> tuple[pl.Series, list[str]]:
    """Whether each call is an engineered allele; and notes on changes that no call has."""

    def agrees(name: str) -> pl.Expr:
        wanted = pl.col(f"{name}_wanted")
        return wanted.is_null() | (wanted == pl.col(name))

    calls = rows.select("sample", "gene_id", "protein_change").with_row_index("row")
    pairs = calls.join(alleles, on="gene_id", suffix="_wanted")
    pairs = pairs.filter(agrees("sample"), agrees("protein_change"))
    unseen = sorted(set(alleles.drop_nulls("protein_change")["entry"]).difference(pairs["entry"]))
    notes = [f"No call is the engineered allele {shortened(entry)}." for entry in unseen]
    return calls["row"].is_in(pairs["row"].implode()), notes


def _parts(entry: str) -> tuple[str, str | None]:
    name, _, change = entry.partition(":")
    return name, change or None


def find_genes(names: pl.Series, genes: pl.DataFrame, species: str) -> pl.DataFrame:
    """`name` and `gene_id` for the names found: among `genes`, else through the bundled table."""
    asked = names.unique().to_frame("name")
    own = pl.concat(genes.select("gene_id", name=column) for column in ("gene_id", "gene"))
    found = asked.join(own.unique(), left_on=BARE_NAME, right_on="name").select("name", "gene_id")
    others = resolve_names(asked.join(found, on="name", how="anti")["name"], species)
    return pl.concat([found, others.select("name", "gene_id").drop_nulls()])
