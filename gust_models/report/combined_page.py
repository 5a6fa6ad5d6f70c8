"""The report.html above a run's groups: their drivers side by side, with no script."""

from urllib.parse import quote

import polars as pl

from gust_models.files.tables import Table
from gust_models.interpretation.interpret import POOLED
from gust_models.report.cells import q_text
from gust_models.report.listings import shown_tests
from gust_models.report.templates import render
from gust_models.vocabulary import DRIVER_ROLES


def combined_page(genes: dict[str, Table], combined: Table, tests: Table, page_file: str) -> str:
    """`genes` are keyed by each group's folder, which has its own `page_file`."""
    is_driver = pl.col("call").is_in(DRIVER_ROLES)
    groups = [
        {
            "name": name,
            "link": None if name == POOLED else f"{quote(name)}/{page_file}",
            "tumours": table.facts["tumours"],
            "drivers": table.rows.filter(is_driver)["gene", "call"].rows(),
        }
        for name, table in genes.items()
    ]
    cells = combined.rows.with_columns(is_driver=is_driver, q=q_text(combined.rows["q_value"]))
    drivers = [rows.to_dicts() for rows in cells.partition_by("gene_id", maintain_order=True)]
    return render(
        "combined.html.jinja",
        column=combined.facts["group_by"],
        groups=groups,
        apart=[group for group in groups if group["link"]],
        drivers=drivers,
        tests=shown_tests(tests.rows, None),
    )
