"""Print a named reference's row of the data table, as Galaxy expects it of a data manager."""

import json
import sys

from gust_models.reference.catalogue import NAMED
from gust_models.reference.storage import FORMAT_VERSION


def table_row(name: str) -> dict[str, str]:
    release = NAMED[name]
    return {
        "value": f"{name}_ensembl{release.number}_v{FORMAT_VERSION}",
        "name": f"{release.species} ({name}, {release.assembly}), Ensembl {release.number}",
        "dbkey": name,
        "format_version": str(FORMAT_VERSION),
        "path": "reference.ref",
    }


if __name__ == "__main__":
    json.dump({"data_tables": {"gust_references": [table_row(sys.argv[1])]}}, sys.stdout)
