"""The annotations of VEP, SnpEff, bcftools csq and VAGrENT, one transcript for each call."""

import re
from dataclasses import dataclass

import polars as pl

from gust_models.inputs.effects import EFFECTS, effect_of
from gust_models.inputs.rows import map_distinct
from gust_models.inputs.vcf_file import VcfHeader
from gust_models.vocabulary import NONCODING

# Our name for each field of an annotation that we read.
_VEP_NAMES = {
    **{"Allele": "for_allele", "ALLELE_NUM": "for_number", "Consequence": "terms"},
    **{"SYMBOL": "symbol", "Gene": "gene", "Feature": "transcript", "BIOTYPE": "biotype"},
    **{"HGVSp": "protein_change", "Protein_position": "protein_position", "Codons": "codons"},
    **{"Amino_acids": "residues", "CDS_position": "cds_position", "CANONICAL": "canonical"},
    **{"MANE_SELECT": "mane"},
}
_FIXED_PLACES = {
    "ANN": {
        **{"for_allele": 0, "terms": 1, "symbol": 3, "gene": 4, "transcript": 6, "biotype": 7},
        **{"protein_change": 10, "protein_position": 13},
    },
    "BCSQ": {"terms": 0, "symbol": 1, "transcript": 2, "biotype": 3, "change": 5, "for_site": 6},
    "VD": {"symbol": 0, "transcript": 1, "protein_change": 4, "terms": 5},
}
_READ = (
    *("terms", "symbol", "gene", "transcript", "protein_change", "protein_position"),
    *("cds_position", "codons"),
)
_CODING_BIOTYPE = r"(?i)^(?:protein_coding|coding|mrna|(?:IG|TR)_[CDJV](?:_gene)?)$"
_UNTRANSLATED_BIOTYPE = "RNA|pseudogene|intron|antisense|processed_transcript|Noncoding"


@dataclass(frozen=True)
class AnnotationLayout:
    """An INFO key, and where our fields stand in each of its entries."""

    key: str
    places: tuple[tuple[str, int], ...]


def find_layout(header: VcfHeader) -> AnnotationLayout | None:
    if described := re.search(r'Format: ?([^"]+)', header.info_description("CSQ") or ""):
        fields = described[1].strip().split("|")
        places = {ours: fields.index(name) for name, ours in _VEP_NAMES.items() if name in fields}
        if "terms" in places:
            return AnnotationLayout("CSQ", tuple(places.items()))
    for key, places in _FIXED_PLACES.items():
        description = header.info_description(key)
        # VarDict has a VD of its own.
        if description and (key != "VD" or "vagrent" in description.lower()):
            return AnnotationLayout(key, tuple(places.items()))
    return None


def with_annotations(rows: pl.DataFrame, layout: AnnotationLayout) -> pl.DataFrame:
    """Add the fields that `with_effects` reads, to rows with untrimmed alleles."""
    rows = rows.with_row_index("row")
    entries = _entries(rows, layout)
    entries = entries.with_columns(**_protein_fields(entries))
    chosen = _chosen(entries.filter(_is_for_allele(entries, layout.key)))
    return rows.join(chosen, on="row", how="left", maintain_order="left").drop("row")


def _entries(rows: pl.DataFrame, layout: AnnotationLayout) -> pl.DataFrame:
    listed = pl.col("info").str.extract(f"(?:^|;){layout.key}=[^;]*", 0)
    fields = {name: pl.col("entry").list.get(at, null_on_oob=True) for name, at in layout.places}
    absent = {name: pl.lit(None, pl.String) for name in _VEP_NAMES.values() if name not in fields}
    entries = listed.str.strip_prefix(";").str.slice(len(layout.key) + 1).str.split(",")
    return (
        rows.lazy()
        .select("row", "pos", "ref", "alt", "alts", "allele", entry=entries)
        .explode("entry")
        .with_columns(pl.col("entry").str.split("|"))
        .with_columns(**{name: pl.when(text != "").then(text) for name, text in fields.items()})
        .with_columns(**absent)
        .drop("entry")
        .collect()
    )


def _protein_fields(entries: pl.DataFrame) -> dict[str, pl.Expr]:
    """bcftools writes 12G>12D, or 12G where nothing changes. VEP may give G/D beside 12."""
    if "change" in entries:
        change = pl.col("change")
        is_single = change.str.contains(r"^\d+[A-Z*](?:>\d+[A-Z*])?$")
        short = change.str.replace(r"^(\d+)(.)$", "p.${2}${1}=").str.replace(
            r"^(\d+)(.)>\d+(.)$", "p.${2}${1}${3}"
        )
        return {"protein_change": pl.when(is_single).then(short), "protein_position": change}
    residues = pl.col("residues")
    position = pl.col("protein_position").str.split("/").list.first()
    spelt = pl.concat_str(pl.lit("p."), residues.str.head(1), position, residues.str.tail(1))
    is_single = residues.str.contains("^[A-Z*](?:/[A-Z*])?$") & ~position.str.contains("-")
    return {"protein_change": pl.coalesce("protein_change", pl.when(is_single).then(spelt))}


def _is_for_allele(entries: pl.DataFrame, key: str) -> pl.Expr:
    ref, alt, named = pl.col("ref"), pl.col("alt"), pl.col("for_allele")
    is_only = ~pl.col("alts").str.contains(",", literal=True)
    if key == "BCSQ":
        sites = pl.col("for_site").str.split("+")
        matches = sites.list.contains(pl.format("{}{}>{}", "pos", ref, alt)).fill_null(True)
    elif key == "CSQ":
        # VEP drops the first base where all alleles share it.
        firsts = (
            pl.col("alts").str.extract_all("(?:^|,)[^*]").list.join("").str.replace_all(",", "")
        )
        is_anchored = firsts.str.strip_chars(ref.str.head(1)) == ""
        bare = pl.when(alt.str.len_bytes() > 1).then(alt.str.slice(1)).otherwise(pl.lit("-"))
        by_text = pl.when(is_anchored).then(named == bare).otherwise(named == alt)
        by_number = pl.col("for_number") == pl.col("allele").cast(pl.String)
        matches = pl.when(is_only).then(by_text).otherwise(pl.coalesce(by_number, by_text))
    else:
        matches = named == alt
    matches = matches.fill_null(False)
    # A record split from a multi-allelic one may keep the entries of the other alleles.
    return pl.col("terms").is_not_null() & (matches | (is_only & ~matches.any().over("row")))


def _chosen(entries: pl.DataFrame) -> pl.DataFrame:
    """Each gene's main transcript, so that its calls share one numbering; then the worst gene."""
    biotype, transcript = pl.col("biotype"), pl.col("transcript")
    is_coding = biotype.str.contains(_CODING_BIOTYPE).fill_null(True)
    is_untranslated = ~is_coding & biotype.str.contains(_UNTRANSLATED_BIOTYPE)
    entries = entries.with_columns(
        terms=pl.when(is_untranslated).then(pl.lit(NONCODING)).otherwise("terms")
    )
    entries = entries.with_columns(severity=map_distinct(entries["terms"], _severity, pl.Int8))
    length = pl.col("protein_position").str.extract(r"/(\d+)").cast(pl.Int64, strict=False)
    preferences = (
        ~is_coding,
        pl.col("mane").is_null(),
        pl.col("canonical").is_null(),
        pl.col("severity") >= EFFECTS.index(NONCODING),
        -length.fill_null(0),
        transcript.str.len_bytes(),
        transcript,
    )
    return (
        entries.lazy()
        .sort("row", *preferences, nulls_last=True, maintain_order=True)
        .unique(["row", "gene", "symbol"], keep="first", maintain_order=True)
        .sort("row", ~is_coding, "severity", maintain_order=True)
        .unique("row", keep="first", maintain_order=True)
        .select("row", *_READ)
        .collect()
    )


def _severity(terms: str) -> int:
    effect = effect_of(terms)
    return EFFECTS.index(effect) if effect else len(EFFECTS)
