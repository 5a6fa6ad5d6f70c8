"""The atlas command: one gene in words, or the whole atlas as a page."""

from pathlib import Path

from gust_models.atlas.atlas import load_atlas
from gust_models.errors import UsageError
from gust_models.files.outputs import staged_folder
from gust_models.methods import BUNDLED_ATLAS
from gust_models.report.atlas_digest import Digest
from gust_models.report.atlas_page import ATLAS_PAGE, atlas_page
from gust_models.report.atlas_text import describe_gene


def browse_atlas(gene: str | None, out: Path | None, location: str | None = None) -> str:
    """What `gust atlas` does and says."""
    if gene is None and out is None:
        raise UsageError("name a gene, or give --out DIR for a page of the whole atlas")
    atlas = load_atlas(location or BUNDLED_ATLAS)
    digest = Digest.of(atlas)
    answers = [] if gene is None else [describe_gene(digest, gene)]
    if out is not None:
        with staged_folder(out, "atlas", [Path(location)] if location else []) as stage:
            (stage / ATLAS_PAGE).write_text(atlas_page(digest, atlas.id), encoding="utf-8")
        answers.append(f"Wrote {out / ATLAS_PAGE}, with {len(digest.genes):,} genes.")
    return "\n\n".join(answers)
