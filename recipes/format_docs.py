"""Write docs/formats.md from the tables' declarations: python -m recipes.format_docs"""

# ruff: noqa: E501 (a row of a Markdown table cannot be wrapped)

from pathlib import Path

from gust_models.calling.tables import AGREEMENT_20_20, GENES, RULE_20_20
from gust_models.files import names
from gust_models.files.tables import Column, TableFormat
from gust_models.interpretation.interpret import FILES
from gust_models.interpretation.tables import COMBINED
from gust_models.screening.tables import MUTATIONS, RECURRENT, SET_ASIDE, SITES, TUMOURS
from gust_models.selection.tables import FEATURES, SELECTION

PAGE = Path(__file__).parents[1] / "docs" / "formats.md"

_FILES = {
    names.GENES_FILE: GENES,
    names.MUTATIONS_FILE: MUTATIONS,
    names.SITES_FILE: SITES,
    names.TUMOURS_FILE: TUMOURS,
    names.SET_ASIDE_FILE: SET_ASIDE,
    names.RECURRENT_FILE: RECURRENT,
    **dict(FILES.values()),
    names.COMBINED_FILE: COMBINED,
    names.SELECTION_FILE: SELECTION,
    names.FEATURES_FILE: FEATURES,
    names.RULE_FILE: RULE_20_20,
    names.AGREEMENT_FILE: AGREEMENT_20_20,
}
_NOTES = {
    names.TUMOURS_FILE: "The sample sheet's own columns follow. One that has the name of a column here gets a trailing `_`.",
    names.DRIVER_MUTATIONS_FILE: "It has the protein-altering mutations of the drivers, and of the genes that the atlas knows.\nThe leading line `clonality` compares drivers with passengers.",
    names.COMBINED_FILE: "Only `--group-by` writes it, with a row for each group and each gene that drives in any.",
}
_INTRODUCTION = """\
# File formats

`python -m recipes.format_docs` writes this page. [Inputs](inputs.md) has what GUST reads.

Tables are tab-separated UTF-8. Leading `# key: value` lines give the format and its version, the
method, the species, and a `cohort_id` by which later steps refuse tables of different runs. An empty
cell is unknown. Text that a spreadsheet would run, such as `=1+1`, gets a leading apostrophe, which
GUST's own readers remove. Under `--method paper`, a gene's evidence, dN/dS and q-values and a mutation's
`p_driver` are empty. So are `calls_before`, `calls_after` and a gene's `p_false`, as with `--no-screen`.

## summary.json

| Key | Content |
| --- | --- |
| `summary_version`, `gust_version`, `options` | What ran |
| `method`, `species`, `classes`, `site_source`, `tumours`, `cohort_id` | As in the tables' leading lines. `site_source` is `reference` or `coding length`. |
| `rows` | `read`, `kept` and `set_aside`, which add up |
| `set_aside_by_reason`, `dropped_tumours`, `individuals_with_several_tumours` | What was left out or joined |
| `mismatched_genes` | For each gene, its coding calls that disagree with the reference's bases |
| `checks`, `notes` | Each check's `name`, `level`, `value` and `verdict`; remarks on the input |
| `model`, `calls`, `drivers`, `power` | From `gust run` only: the model's identity and accuracy, and what it found |
| `interpretation` | From `gust run` only: the printed lines on tumours, clonality, groups and pairs |
| `atlas` | From `gust run` only: its id and size, the cohorts left out, and the `resemblance` |

## model.skops

A skops file of arrays and text: its format version, each forest's features, trees, cross-validated
ROC and training quantiles, and its provenance, with parameters, metrics and the inputs' hashes. Its
id is a hash of the forests. It may unpack to 500 MB. [The atlas](atlas.md#the-file) has a format of its own.
"""


def page() -> str:
    described: dict[Column, str] = {}
    return "\n".join([_INTRODUCTION, *(_section(*item, described) for item in _FILES.items())])


def _section(file: str, table: TableFormat, described: dict[Column, str]) -> str:
    """Columns that an earlier section has described are only named."""
    lines = [f"## {file}", "", f"Written by `gust {table.written_by}`."]
    for other in dict.fromkeys(described[c] for c in table.columns if c in described):
        same = [f"`{c.name}`" for c in table.columns if described.get(c) == other]
        shown = ", ".join(same) if len(same) < 12 else f"{len(same)} columns"
        lines[-1] += f" As in {other}: {shown}."
    lines += ["", _NOTES[file]] if file in _NOTES else []
    if new := [column for column in table.columns if column not in described]:
        lines += ["", "| Column | Meaning |", "| --- | --- |"]
        lines += [f"| `{column.name}` | {column.meaning} |" for column in new]
        described.update(dict.fromkeys(new, file))
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page())
