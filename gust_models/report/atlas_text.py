"""One gene of an atlas, in words."""

from typing import Any

import polars as pl

from gust_models.errors import GustError
from gust_models.files.quoting import first_few, printable, shortened
from gust_models.genes.names import BARE_NAME
from gust_models.report.atlas_digest import DRIVES, UNCLEAR, Digest, meanings
from gust_models.vocabulary import INFRAME, MISSENSE, OG, TSG

ROLE_WORDS = {OG: "oncogene", TSG: "tumour suppressor", UNCLEAR: UNCLEAR}
_HOTSPOTS, _TYPES_OF_HOTSPOT = 12, 2


def describe_gene(digest: Digest, name: str) -> str:
    """`name` is a human or mouse symbol, a former or common name, or an Ensembl id."""
    meant = _meant(name)
    is_mouse, symbol = meant["species"] == "mouse", meant["gene"]
    lines = [] if name.strip().upper() == symbol.upper() else [f"{name.strip()} is {symbol}."]
    found = digest.genes.filter(pl.col("gene_id").eq_missing(meant["gene_id"]))
    if meant["gene_id"] is None:
        lines.append(f"Mouse {symbol} has no one-to-one human orthologue, so is not in the atlas.")
    elif found.is_empty():
        lines.append(
            f"{symbol} is not in the atlas: its {digest.types['tumours'].sum():,} human tumours "
            "show too little sign that mutations of it drive."
        )
    else:
        gene = found.row(0, named=True)
        lines += [
            *_heading(gene, is_mouse),
            *_types(digest.findings.filter(gene_id=gene["gene_id"]), len(digest.types)),
            *_hotspots(digest.hotspots.filter(gene_id=gene["gene_id"]), gene, is_mouse),
        ]
        unplaced = digest.changes.filter(
            pl.col("consequence").is_in([MISSENSE, INFRAME]),
            pl.col("residue").is_null(),
            gene_id=gene["gene_id"],
        )
        if count := unplaced["mutations"].sum():
            lines.append(f"Such mutations left out, as their residue is unknown: {count:,}.")
    return "\n".join(map(printable, lines))


def _meant(name: str) -> dict[str, Any]:
    bare = pl.DataFrame({"name": [printable(name)]}).select(BARE_NAME).item()
    preferred = "mouse" if bare[:1].isupper() and not bare.isupper() else "human"
    genes = meanings(preferred).filter(name=bare.upper())
    if genes.is_empty():
        raise GustError(
            f"'{shortened(name)}' names no protein-coding gene of human or mouse; "
            "give its symbol or its Ensembl id"
        )
    if len(genes) > 1:
        raise GustError(f"'{shortened(name)}' may mean {' or '.join(genes['gene'])}; give one")
    return genes.row(0, named=True)


def _heading(gene: dict[str, Any], is_mouse: bool) -> list[str]:
    title = f"{gene['gene']} ({gene['gene_id']}), {gene['protein_length']:,} residues"
    weak = "" if gene["driven"] else ", on weak evidence"
    return [
        f"Mouse {gene['mouse_gene']} is human {title}" if is_mouse else title,
        f"Role from mutations: {ROLE_WORDS[gene['role']]}{weak}",
        f"Role in the literature: {ROLE_WORDS.get(gene['known_role'], 'none settled')}",
    ]


def _types(findings: pl.DataFrame, total: int) -> list[str]:
    def share(row: dict[str, Any]) -> str:
        return f"{row['share']:.1%} of {row['tumours']:,}"

    driven, others = findings.filter("drives"), findings.filter(~pl.col("drives"))
    count = f"{len(driven) or 'none'} of {total} cancer types"
    lines = ["", f"Drives {count}, with a probability of {DRIVES} or more."]
    lines += _table(
        ("Cancer type", "Tumours mutated", "P(driver)", "Role"),
        [
            (row["cancer_type"], share(row), f"{min(row['p'], 0.99):.2f}", row["role"])
            for row in driven.iter_rows(named=True)
        ],
    )
    if len(others):
        ranked = others.sort("p", descending=True, maintain_order=True)["cancer_type", "p"]
        listed = ", ".join(f"{name} ({p:.2f})" for name, p in ranked.rows())
        lines.append(f"Only suggestive in: {listed}")
    return lines


def _hotspots(hotspots: pl.DataFrame, gene: dict[str, Any], is_mouse: bool) -> list[str]:
    if hotspots.is_empty():
        return ["", "No hotspot of missense or in-frame mutations."]
    rows = [
        (
            row["label"],
            *[row["mouse_label"] or "-"] * is_mouse,
            f"{row['mutations']:,}",
            row["domain"] or "-",
            first_few(
                [f"{it['cancer_type']} {it['mutations']}" for it in row["types"]], _TYPES_OF_HOTSPOT
            ),
        )
        for row in hotspots.head(_HOTSPOTS).iter_rows(named=True)
    ]
    part = f", the fullest {len(rows)} of {len(hotspots)}" * (len(rows) < len(hotspots))
    lines = ["", f"Hotspots of missense and in-frame mutations{part}:"]
    lines += _table(("Human", *["Mouse"] * is_mouse, "Mutations", "Domain", "Mostly in"), rows)
    if is_mouse and (protein := gene["mouse_protein"]):
        lines.append(f"Mouse residues are those of an isoform of {len(protein):,}.")
    elif is_mouse:
        lines.append("The atlas lacks the mouse protein, so its residues are unknown.")
    return lines


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> list[str]:
    if not rows:
        return []
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows)]
