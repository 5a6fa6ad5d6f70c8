"""Write columns.xml: each declared table's column names and their help, as tokens."""

import importlib
import re
from pathlib import Path

import gust_models
from gust_models.files.tables import TableFormat

TARGET = Path(__file__).resolve().parents[1] / "tools" / "gust" / "columns.xml"


def table_formats() -> list[TableFormat]:
    root = Path(gust_models.__file__).parent
    sources = (path for path in root.rglob("*.py") if "= TableFormat(" in path.read_text())
    names = (".".join(path.relative_to(root.parent).with_suffix("").parts) for path in sources)
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return sorted({v for v in values if isinstance(v, TableFormat)}, key=lambda table: table.name)


def tokens(table: TableFormat) -> str:
    prefix = table.name.upper().replace("-", "_")
    names = ",".join(column.name for column in table.columns)
    lines = "".join(f"- *{column.name}*: {_as_rst(column.meaning)}\n" for column in table.columns)
    return (
        f'    <token name="@{prefix}_COLUMNS@">{names}</token>\n'
        f'    <token name="@{prefix}_HELP@"><![CDATA[\n{lines}]]></token>\n'
    )


def _as_rst(meaning: str) -> str:
    return re.sub(r"[|*]", r"\\\g<0>", meaning).replace("`", "``")


def columns_xml() -> str:
    body = "".join(map(tokens, table_formats()))
    return f"<macros>\n    <!-- Written by galaxy/remake.sh. -->\n{body}</macros>\n"


if __name__ == "__main__":
    TARGET.write_text(columns_xml())
