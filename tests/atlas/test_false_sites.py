"""What one study shows to be false is doubted in the next."""

import polars as pl
import pytest

from gust_models import api
from tests.atlas.builders import SAMPLE
from tests.commands.builders import QUICK
from tests.default_method.builders import read_maf, write_maf


@pytest.mark.parametrize("kind", ["Missense_Mutation", "Frame_Shift_Ins", "Frame_Shift_Del"])
def test_the_atlas_remembers_a_false_site(gust, shared, tmp_path, kind):
    first, second, donor = (
        read_maf(shared / f"cohorts/human/{name}.maf.gz") for name in ("MESO", "UVM", "KICH")
    )
    site = donor.filter(Variant_Classification=kind).tail(1).drop(SAMPLE)

    def with_site(calls, **columns):
        carriers = calls.select(SAMPLE).unique().sort(SAMPLE).head(6)
        planted = site.with_columns(**columns).join(carriers, how="cross")
        return pl.concat([calls, planted], how="diagonal")

    def p_false(atlas):
        recurrent = api.analyse(with_site(second), atlas=atlas).recurrent
        return recurrent.filter(gene=site["Hugo_Symbol"].item())["p_false"].item()

    # Only the first study has the column that gives it away.
    studies = {"plain": first, "marked": with_site(first, gnomAD_AF=pl.lit("0.05"))}
    for name, calls in studies.items():
        gust("run", write_maf(calls, tmp_path / f"{name}.maf"), *QUICK, "--out", name)
        gust("build-atlas", name, "--no-tracking", "--out", f"{name}.zip")
    assert len(api.load_atlas("marked.zip").troubled) == 1
    assert p_false("plain.zip") < 0.8 <= p_false("marked.zip")
