"""atlas.html: a whole atlas in one file, to browse offline."""

import base64
import gzip
import json

import polars as pl

from gust_models.calling.reasons import SUGGESTIVE
from gust_models.report.atlas_digest import DRIVES, UNCLEAR, Digest, meanings
from gust_models.report.atlas_text import ROLE_WORDS
from gust_models.report.templates import render
from gust_models.vocabulary import INFRAME, MISSENSE, OG, TRUNCATING, TSG

ATLAS_PAGE = "atlas.html"
# In the order of the script's KINDS.
_KINDS = {MISSENSE: 0, INFRAME: 1, **dict.fromkeys(TRUNCATING, 2)}
_BREADTHS = ((1, 1), (2, 2), (3, 3), (4, 5), (6, 9), (10, None))


def atlas_page(digest: Digest, identity: str) -> str:
    spectrum = _spectrum(digest.genes)
    return render(
        "atlas.html.jinja",
        identity=identity,
        types=digest.types.to_dicts(),
        genes=len(digest.genes),
        drivers=(digest.genes["driven"] > 0).sum(),
        spectrum=spectrum,
        widest=max((bar["total"] for bar in spectrum), default=1),
        roles=ROLE_WORDS,
        drives=DRIVES,
        suggestive=SUGGESTIVE,
        data=_packed(digest),
    )


def _spectrum(genes: pl.DataFrame) -> list[dict]:
    bars = []
    for least, most in _BREADTHS:
        roles = genes.filter(pl.col("driven").is_between(least, most or pl.col("driven")))["role"]
        span = "" if most == least else f" to {most}" if most else " or more"
        bars.append(
            {
                "label": f"{least}{span} type{'s' * (most != 1)}",
                "range": f"{least} {most or 'Infinity'}",
                "total": len(roles),
                "roles": {role: (roles == role).sum() for role in (OG, TSG, UNCLEAR)},
            }
        )
    return [bar for bar in bars if bar["total"]]


def _packed(digest: Digest) -> str:
    """Gzip in base 64: a fifth of the size, and no name in it can end the script's element."""
    types = digest.types["cancer_type"]
    number = pl.col("cancer_type").replace_strict(types, range(len(types)), return_dtype=pl.Int64)
    kind = pl.col("consequence").replace_strict(_KINDS, default=None)
    # Residue 0 stands for none.
    marks = (
        digest.changes.group_by("gene_id", pl.col("residue").fill_null(0), type=number, kind=kind)
        .agg(pl.col("mutations").sum())
        .drop_nulls()
        .sort(pl.all())
    )
    hotspots = digest.hotspots.with_columns(pl.col("types").list.head(3))
    parts = {
        "names": (meanings("human"), pl.col("name")),
        "findings": (
            digest.findings.with_columns(pl.col("share").round(5), type=number),
            pl.struct("type", "p", "drives", "role", "share"),
        ),
        "marks": (marks, pl.concat_list("type", "kind", "residue", "mutations")),
        "hotspots": (hotspots, pl.struct(pl.exclude("gene_id"))),
        "domains": (digest.domains, pl.struct("start", "end", "domain")),
    }
    genes = digest.genes.select(
        *("gene_id", "gene", "mouse_gene", "role", "known_role", "driven", "protein_length"),
        mouse_length=pl.col("mouse_protein").str.len_bytes(),
    )
    for name, (rows, value) in parts.items():
        lists = rows.group_by("gene_id").agg(value.alias(name))
        genes = genes.join(lists, on="gene_id", how="left", maintain_order="left")
        genes = genes.with_columns(pl.col(name).fill_null([]))
    text = f'{{"types":{json.dumps(digest.types.to_dicts())},"genes":{genes.write_json()}}}'
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
