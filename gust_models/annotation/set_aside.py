"""The input rows that are not used, each with its reason."""

import polars as pl

NOT_CODING = "outside coding sequence and splice sites"
NO_CONSEQUENCE = "the file gives no consequence"
REFERENCE_MISMATCH = "reference allele differs from the reference"
UNKNOWN_GENE = "not in a known protein-coding gene"
NO_LENGTH = "the gene's coding length is unknown"
MITOCHONDRIAL = "mitochondrial"
EXCLUDED = "listed in --exclude"
OFF_PANEL = "outside --genes"
ENGINEERED = "engineered allele"
DUPLICATE = "the same call as another row"
MERGED = "joined to an adjacent substitution"

# Whole genomes set millions of rows aside, so text is held as categories.
SCHEMA = pl.Schema(
    {
        "file": pl.Categorical(),
        "line": pl.UInt32(),
        "sample": pl.Categorical(),
        "chrom": pl.Categorical(),
        "pos": pl.Int64(),
        "ref": pl.Categorical(),
        "alt": pl.Categorical(),
        "input_gene": pl.Categorical(),
        "consequence": pl.Categorical(),
        "reason": pl.Categorical(),
    }
)


def set_aside_rows(rows: pl.DataFrame, reason: str | pl.Expr) -> pl.DataFrame:
    """Calls or mutations as rows of `Annotated.set_aside`."""
    rows = rows.with_columns(reason=pl.lit(reason) if isinstance(reason, str) else reason)
    return rows.select(pl.col(name).cast(kind) for name, kind in SCHEMA.items())


class Sieve:
    """Collects the rows that each step takes out."""

    def __init__(self) -> None:
        self._parts = [SCHEMA.to_frame()]

    def remove(
        self, rows: pl.DataFrame, unwanted: pl.Expr | pl.Series, reason: str
    ) -> pl.DataFrame:
        """The rows that are left when the `unwanted` are set aside."""
        return self.remove_with_reasons(rows, pl.when(unwanted).then(pl.lit(reason)))

    def remove_with_reasons(self, rows: pl.DataFrame, reason: pl.Expr) -> pl.DataFrame:
        """The rows for which `reason` is null."""
        reasons = rows.with_columns(reason=reason)["reason"]
        if reasons.null_count() == len(rows):
            return rows
        unwanted = reasons.is_not_null()
        self._parts.append(set_aside_rows(rows.filter(unwanted), pl.lit(reasons.drop_nulls())))
        return rows.filter(~unwanted)

    def rows(self) -> pl.DataFrame:
        return pl.concat(self._parts, rechunk=False)
