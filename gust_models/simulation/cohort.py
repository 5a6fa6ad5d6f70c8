"""Simulated cohorts: neutral mutations at uneven rates, and planted drivers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from gust_models.errors import UsageError
from gust_models.files.tables import Column, TableFormat
from gust_models.reference.consequences import annotate_variants
from gust_models.reference.reference import Reference
from gust_models.screening.tables import GENE, GENE_ID
from gust_models.simulation.mutagen import Mutagen, made_up_reference
from gust_models.simulation.options import HYPERMUTATION, Scenario
from gust_models.vocabulary import (
    FRAMESHIFT,
    INFRAME,
    MISSENSE,
    NONCODING,
    NONSENSE,
    OG,
    SITE_CONSEQUENCES,
    SPLICE,
    TRUNCATING,
    TSG,
)

TRUTH = TableFormat(
    "truth",
    "simulate",
    (
        GENE,
        GENE_ID,
        Column("role", str, "OG or TSG; every gene that is not listed is a passenger"),
        Column("tumour_share", float, "expected share of tumours with a planted mutation"),
        Column("log_omega", float, "true selection on missense mutations"),
        Column("log_phi", float, "true selection on truncating mutations"),
    ),
)

_INDELS_PER_SUBSTITUTION = {FRAMESHIFT: 0.06, INFRAME: 0.01}
_INDEL_LENGTHS = {FRAMESHIFT: (1, 1, 1, 2, 4), INFRAME: (3, 3, 6)}
_BURDEN_SPREAD = 0.6
# The share of tumours that a planted driver is mutated in.
_RAREST, _COMMONEST = 0.03, 0.35
# Shorter genes may lack a kind of site altogether.
_MIN_CODONS, _MIN_DRIVER_CODONS = 40, 150

_SO_TERMS = {
    "synonymous": "synonymous_variant",
    "missense": "missense_variant",
    "nonsense": "stop_gained",
    "frameshift": "frameshift_variant",
    "inframe": "protein_altering_variant",
    "splice": "splice_donor_variant",
    "start_loss": "start_lost",
    "stop_loss": "stop_lost",
}
_VCF_HEADER = (
    "##fileformat=VCFv4.2\n##source=gust simulate: SIMULATED DATA\n"
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
)


@dataclass(frozen=True)
class Simulated:
    """`calls` has a MAF's columns, and can be read with or without the reference."""

    calls: pl.DataFrame
    truth: pl.DataFrame
    reference: Reference
    # The planted mutations: sample, chrom, pos, ref and alt.
    planted: pl.DataFrame


def simulate(scenario: Scenario, reference: Reference | None = None) -> Simulated:
    """Without a reference, in a made-up genome."""
    reference = reference or made_up_reference(scenario.genes, np.random.default_rng(scenario.seed))
    rng = np.random.default_rng([scenario.seed, 1])
    mutagen = Mutagen(reference, scenario.spectrum, rng)
    burdens = scenario.burden * rng.lognormal(0, _BURDEN_SPREAD, scenario.tumours)
    burdens *= np.where(rng.random(scenario.tumours) < scenario.hypermutators, HYPERMUTATION, 1)
    neutral = _neutral_counts(mutagen, burdens.sum(), scenario.rate_spread)
    truth = _choose_drivers(scenario, mutagen)
    planted = _planted_counts(truth, neutral, scenario.tumours, rng)
    is_oncogene = np.isin(np.arange(len(reference.genes)), truth.filter(role=OG)["row"])
    passengers = _in_tumours(_mutations(mutagen, neutral), burdens, rng)
    drivers = _in_tumours(_mutations(mutagen, planted, is_oncogene), np.ones_like(burdens), rng)
    rows = truth["row"].to_numpy()
    truth = truth.hstack(reference.genes.select("gene", "gene_id")[rows]).with_columns(
        log_omega=np.log1p(planted[MISSENSE][rows] / neutral[MISSENSE][rows]),
        log_phi=np.log1p(planted[NONSENSE][rows] / neutral[NONSENSE][rows]),
    )
    truth = TRUTH.conform(truth).with_columns(pl.col(pl.Float64).round(3))
    return Simulated(as_maf(pl.concat([passengers, drivers]), reference), truth, reference, drivers)


def _neutral_counts(mutagen: Mutagen, total: float, spread: float) -> dict[str, np.ndarray]:
    """Expected mutations of each kind in each gene."""
    rates = mutagen.rng.lognormal(0, spread, len(mutagen.codons)) * (mutagen.codons >= _MIN_CODONS)
    counts = {kind: rates * mutagen.exposure_to(kind) for kind in SITE_CONSEQUENCES}
    lengths = rates * mutagen.codons / (rates @ mutagen.codons)
    substitutions = np.sum(list(counts.values()))
    counts |= {kind: lengths * substitutions * n for kind, n in _INDELS_PER_SUBSTITUTION.items()}
    scale = total / np.sum(list(counts.values()))
    return {kind: count * scale for kind, count in counts.items()}


def _choose_drivers(scenario: Scenario, mutagen: Mutagen) -> pl.DataFrame:
    roles = [OG] * scenario.oncogenes + [TSG] * scenario.suppressors
    fit = np.flatnonzero(mutagen.codons >= _MIN_DRIVER_CODONS)
    if len(roles) > len(fit):
        raise UsageError(f"only {len(fit)} genes are long enough to plant {len(roles)} drivers in")
    return pl.DataFrame(
        {
            "row": mutagen.rng.choice(fit, len(roles), replace=False),
            "role": pl.Series(roles, dtype=pl.String),
            "tumour_share": np.exp(
                mutagen.rng.uniform(np.log(_RAREST), np.log(_COMMONEST), len(roles))
            ),
        }
    )


def _planted_counts(
    truth: pl.DataFrame, neutral: dict[str, np.ndarray], tumours: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Oncogenes gain missense. Suppressors gain some too, and every kind of truncation alike."""
    rows, extra = truth["row"].to_numpy(), truth["tumour_share"].to_numpy() * tumours
    missense_share = np.where(truth["role"] == OG, 1, rng.uniform(0, 0.5, len(rows)))
    planted = {kind: np.zeros_like(neutral[kind]) for kind in (MISSENSE, *TRUNCATING)}
    planted[MISSENSE][rows] = extra * missense_share
    truncating = np.sum([neutral[kind][rows] for kind in TRUNCATING], axis=0)
    for kind in TRUNCATING:
        planted[kind][rows] = extra * (1 - missense_share) * neutral[kind][rows] / truncating
    return planted


def _mutations(
    mutagen: Mutagen, expected: dict[str, np.ndarray], has_hotspots: np.ndarray | None = None
) -> pl.DataFrame:
    parts = []
    for kind, means in expected.items():
        genes = np.repeat(np.arange(len(means)), mutagen.rng.poisson(means))
        if kind == SPLICE:
            parts.append(mutagen.splice_changes(genes))
        elif kind in _INDEL_LENGTHS:
            parts.append(mutagen.indels(genes, _INDEL_LENGTHS[kind]))
        elif has_hotspots is None:
            parts.append(mutagen.substitutions(genes, kind))
        else:
            focal = genes[has_hotspots[genes]]
            parts.append(mutagen.substitutions(focal, kind, _hotspot_residues(mutagen, focal)))
            parts.append(mutagen.substitutions(genes[~has_hotspots[genes]], kind))
    return pl.concat(parts)


def _hotspot_residues(mutagen: Mutagen, genes: np.ndarray) -> np.ndarray:
    """Each gene has three hotspots, which take 70%, 20% and 10% of its planted mutations."""
    distinct, which = np.unique(genes, return_inverse=True)
    hotspots = mutagen.rng.integers(2, mutagen.codons[distinct], (3, len(distinct)))
    return hotspots[mutagen.rng.choice(3, len(genes), p=[0.7, 0.2, 0.1]), which]


def _in_tumours(calls: pl.DataFrame, weights: np.ndarray, rng: np.random.Generator) -> pl.DataFrame:
    names = pl.Series(f"simulated_{number:04}" for number in range(1, len(weights) + 1))
    return calls.with_columns(
        sample=names[rng.choice(len(weights), len(calls), p=weights / weights.sum())]
    )


def as_maf(calls: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """The coding ones among calls with sample, chrom, pos, ref and alt, annotated."""
    calls = annotate_variants(calls, reference).filter(pl.col("consequence") != NONCODING)
    key = ["sample", "chrom", "pos", "ref", "alt"]
    return (
        calls.unique(key)
        .sort(key)
        .select(
            Tumor_Sample_Barcode="sample",
            Chromosome="chrom",
            # A MAF places an insertion at the base before it.
            Start_Position=pl.col("pos") - (pl.col("ref") == "").cast(int),
            Reference_Allele=pl.col("ref").replace("", "-"),
            Tumor_Seq_Allele2=pl.col("alt").replace("", "-"),
            Hugo_Symbol="gene",
            Gene="gene_id",
            Consequence=pl.col("consequence").replace_strict(_SO_TERMS),
            HGVSp_Short="protein_change",
            Protein_position=pl.format("{}/{}", "residue", "protein_length"),
        )
    )


def write_vcfs(maf: pl.DataFrame, folder: Path) -> None:
    """The base before an indel may be intronic and unknown, so it is written as N."""
    ref, alt = pl.col("Reference_Allele"), pl.col("Tumor_Seq_Allele2")
    anchor = pl.when((ref == "-") | (alt == "-")).then(pl.lit("N")).otherwise(pl.lit(""))
    record = pl.format(
        "{}\t{}\t.\t{}\t{}\t.\tPASS\t.\n",
        "Chromosome",
        pl.col("Start_Position") - (alt == "-").cast(int),
        anchor + ref.replace("-", ""),
        anchor + alt.replace("-", ""),
    )
    folder.mkdir()
    for sample, records in maf.group_by("Tumor_Sample_Barcode").agg(record.str.join()).rows():
        (folder / f"{sample}.vcf").write_text(_VCF_HEADER + records)
