import base64
import gzip
import json
import re

import polars as pl

from gust_models.calling.tables import GENES
from gust_models.files.tables import Table
from gust_models.screening.tables import MUTATIONS

HOSTILE = ["<script>alert(1)</script>", "=1+1", 'a"b', r"$x\y$", "<img src=x onerror=alert(1)>"]


def gene_rows(*genes):
    usual = {"call": "OG", "tumours": 1, "protein_length": 100}
    return GENES.conform(pl.DataFrame([{"gene_id": g["gene"], **usual, **g} for g in genes]))


def gene_table(species, **ids):
    rows = gene_rows(*({"gene": gene, "gene_id": gene_id} for gene, gene_id in ids.items()))
    return Table(rows, {"species": species})


def mutation_rows(*mutations):
    usual = {"gene_id": "A", "gene": "A", "sample": "t1", "consequence": "missense"}
    rows = [{**usual, "protein_length": 100, **mutation} for mutation in mutations]
    return MUTATIONS.conform(pl.DataFrame(rows, infer_schema_length=None))


def page_text(folder):
    """What a reader without scripts or styles gets."""
    page = (folder / "report.html").read_text(encoding="utf-8")
    return " ".join(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", page).split())


def page_data(folder):
    packed = re.search(r'id="data">([^<]*)<', (folder / "report.html").read_text(encoding="utf-8"))
    return json.loads(gzip.decompress(base64.b64decode(packed[1])))
