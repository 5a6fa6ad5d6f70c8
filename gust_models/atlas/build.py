"""An atlas from finished results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from gust_models.atlas.atlas import EXPECTED_INFRAME, SCHEMAS, Atlas, driven_genes
from gust_models.atlas.matching import (
    fingerprints,
    identity,
    overlapping_cohorts,
    renumbered,
    with_human_residues,
)
from gust_models.errors import GustError
from gust_models.files.fasta import read_fasta
from gust_models.genes.names import resolve_names
from gust_models.genes.orthologues import mouse_orthologues
from gust_models.genes.table import ASSEMBLIES, coding_regions, gene_table
from gust_models.vocabulary import MISSENSE, SYNONYMOUS

_SURELY_FALSE = 0.9
_MAX_PROTEIN_BYTES, _MAX_FASTA_BYTES = 1 << 20, 1 << 30


@dataclass(frozen=True)
class Study:
    """One human cohort's results. `genes` has its features, with the cohort's own probabilities."""

    name: str
    cancer_type: str
    tumours: int
    assembly: str | None
    genes: pl.DataFrame
    mutations: pl.DataFrame
    # Its recurrent variants, if the result has them.
    recurrent: pl.DataFrame | None = None


def build_atlas(
    studies: Iterable[Study],
    proteins: Mapping[str, list[str]],
    weights: Mapping[str, float],
    base: Atlas | None = None,
) -> Atlas:
    """`proteins` are the isoforms to choose from, by human or mouse gene id."""
    studies = sorted(studies, key=lambda study: study.name)
    empty = {name: pl.Schema(schema).to_frame() for name, schema in SCHEMAS.items()}
    atlas = replace(base or Atlas(**empty, weights={}, version=None), weights=weights, version=None)
    for study in studies:
        _require_new(study, atlas)
        described = study.name, study.cancer_type, study.tumours
        atlas = _extended(
            atlas,
            cohorts=pl.DataFrame([described], SCHEMAS["cohorts"], orient="row"),
            fingerprints=fingerprints(study.mutations).with_columns(cohort=pl.lit(study.name)),
        )
        if study.recurrent is not None:
            false = study.recurrent.filter(
                pl.col("p_false") >= _SURELY_FALSE, pl.col("carriers") > 2
            )
            where = {"cohort": pl.lit(study.name), "assembly": pl.lit(study.assembly, pl.String)}
            atlas = _extended(
                atlas,
                troubled=false.with_columns(
                    pl.col("pos") + (pl.col("ref") == "-"), pl.col("alt").replace("-", ""), **where
                ),
            )
    drivers = pl.concat(_conformed("drivers", _drivers(study)) for study in studies)
    ids = driven_genes(pl.concat([atlas.drivers, drivers]))["gene_id"]
    if ids.is_empty():
        raise GustError("these cohorts show no driver, so there is nothing to make an atlas of")
    is_driven = pl.col("gene_id").is_in(ids.implode())
    calls = {
        study.name: study.mutations.filter(is_driven, pl.col("consequence") != SYNONYMOUS)
        for study in studies
    }
    genes = gene_table("human").filter(is_driven).join(atlas.genes, on="gene_id", how="anti")
    genes = _with_proteins(genes, pl.concat(calls.values()), proteins)
    atlas = _extended(atlas, genes=genes, drivers=drivers.filter(is_driven))

    def placed(study: Study) -> pl.DataFrame:
        rows = with_human_residues(calls[study.name], atlas, "human", study.assembly)
        rows = rows.with_columns(cohort=pl.lit(study.name), residue="human_residue")
        return rows.with_columns(assembly=pl.lit(study.assembly, pl.String))

    # Positions are learnt first, and then place the calls that have no protein change.
    positions = pl.concat(map(placed, studies)).filter(consequence=MISSENSE)
    atlas = _extended(atlas, positions=_on_both_assemblies(positions, ids))
    rows = pl.concat(map(placed, studies))
    changes = rows.group_by("cohort", "gene_id", "consequence", "residue").agg(tumours=pl.len())
    carriers = rows.group_by("cohort", "gene_id").agg(tumours=pl.col("individual").n_unique())
    return _extended(atlas, changes=changes, carriers=carriers)


def with_domains_of(atlas: Atlas, source: Atlas) -> Atlas:
    """Genes without domains take those of `source`, where it has the very same protein."""
    same = atlas.genes.join(source.genes, on=["gene_id", "protein"], how="semi")
    lacking = same.join(atlas.domains, on="gene_id", how="anti")
    return _extended(atlas, domains=source.domains.join(lacking, on="gene_id", how="semi"))


def _require_new(study: Study, atlas: Atlas) -> None:
    if study.name in atlas.cohorts["cohort"]:
        raise GustError(f"the atlas has two cohorts named '{study.name}'; rename one's folder")
    for other, count in overlapping_cohorts(study.mutations, atlas).items():
        raise GustError(
            f"{count:,} tumours of {study.name} are also in {other}, and would count twice; "
            "leave out those tumours, or one of the two cohorts"
        )


def _conformed(name: str, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(pl.col(column).cast(kind) for column, kind in SCHEMAS[name].items())


def _extended(atlas: Atlas, **added: pl.DataFrame) -> Atlas:
    tables: dict = {}
    for name, rows in added.items():
        both = pl.concat([getattr(atlas, name), _conformed(name, rows)])
        tables[name] = both.unique().sort(pl.all())
    return replace(atlas, **tables)


def _drivers(study: Study) -> pl.DataFrame:
    known = study.genes.join(gene_table("human"), on="gene_id", how="semi")
    return known.filter(pl.col("altering") > 0).with_columns(
        pl.col("p_og", "p_tsg").fill_null(0).round(3),
        cohort=pl.lit(study.name),
        truncating="truncating_sites",
        scattered=(pl.col("r_scattered") * pl.col("altering")).round(),
        expected_inframe=EXPECTED_INFRAME,
    )


def _with_proteins(
    genes: pl.DataFrame, calls: pl.DataFrame, proteins: Mapping[str, list[str]]
) -> pl.DataFrame:
    """The human isoform that most calls fit, and the mouse isoform that is most like it."""
    missense = calls.filter(consequence=MISSENSE)
    mouse_ids = dict(mouse_orthologues().select("human_gene_id", "gene_id").rows())

    def described(gene_id: str, gene: str, length: int) -> tuple:
        def fitting(protein: str) -> int:
            own = missense.filter(gene_id=gene_id).with_columns(protein=pl.lit(protein))
            return renumbered(own, pl.col("protein")).count()

        isoforms = sorted(proteins.get(gene_id, ()), key=len)
        if not isoforms:
            return gene_id, gene, None, None, length
        human = max(isoforms, key=fitting) if len(isoforms) > 1 else isoforms[0]
        others = proteins.get(mouse_ids.get(gene_id, ""), ())
        mouse = max(others, key=lambda protein: identity(protein, human), default=None)
        return gene_id, gene, human, mouse, len(human)

    rows = [described(*gene) for gene in genes.select("gene_id", "gene", "protein_length").rows()]
    return pl.DataFrame(rows, SCHEMAS["genes"], orient="row")


def _on_both_assemblies(positions: pl.DataFrame, gene_ids: pl.Series) -> pl.DataFrame:
    """An exon that has its width to itself, in its gene and on both assemblies, is the same one."""
    exons = pl.concat(
        coding_regions("human", assembly, gene_ids)
        .with_columns(width=pl.col("end") - pl.col("start"), assembly=pl.lit(assembly))
        .filter(pl.struct("gene_id", "width").is_unique())
        for assembly in ASSEMBLIES["human"]
    )
    pairs = exons.join(exons, on=["gene_id", "width"], suffix="_other").filter(
        pl.col("assembly") != pl.col("assembly_other")
    )
    own = _conformed("positions", positions).drop_nulls().unique()
    lifted = (
        own.join(pairs, on=["gene_id", "assembly"])
        .filter(pl.col("pos").is_between("start", "end"))
        .with_columns(
            pl.col("pos") - pl.col("start") + pl.col("start_other"), assembly="assembly_other"
        )
    )
    return pl.concat([own, _conformed("positions", lifted)])


def read_proteins(paths: Iterable[Path]) -> dict[str, list[str]]:
    """UniProt's human and mouse proteins, by the id of the gene that each header's GN= names."""
    proteins = defaultdict(list)
    for path in paths:
        records = [
            (named[1].decode(errors="replace"), protein.decode("ascii", "ignore"))
            for header, protein in read_fasta(path, _MAX_PROTEIN_BYTES, _MAX_FASTA_BYTES)
            if (named := re.search(rb"\bGN=(\S+)", header))
        ]
        names = [name for name, _ in records]
        found = [resolve_names(names, species) for species in ASSEMBLIES]
        ids = max(found, key=lambda genes: (genes["name"] == genes["gene"]).sum())["gene_id"]
        if ids.is_in(gene_table("mouse")["gene_id"].implode()).any():
            # UniProt gives some mouse genes their human symbol: Tp53 for Trp53.
            human = resolve_names([name.upper() for name in names], "human")["gene_id"]
            pairs = mouse_orthologues().filter(~pl.col("gene_id").is_in(ids.drop_nulls().implode()))
            ids = ids.fill_null(
                human.replace_strict(pairs["human_gene_id"], pairs["gene_id"], default=None)
            )
        if not ids.count():
            raise GustError(f"{path} names no human or mouse gene; give UniProt's FASTA, with GN=")
        for gene_id, (_, protein) in zip(ids, records, strict=True):
            proteins[gene_id].append(protein)
    return proteins


def proteins_of(atlas: Atlas) -> dict[str, list[str]]:
    """As `read_proteins`."""
    pairs = mouse_orthologues().select(mouse_id="gene_id", gene_id="human_gene_id")
    genes = atlas.genes.join(pairs, on="gene_id", how="left")
    both = [*genes["gene_id", "protein"].rows(), *genes["mouse_id", "mouse_protein"].rows()]
    return {gene_id: [protein] for gene_id, protein in both if gene_id and protein}
