"""What users call their datasets and references is what comes out."""

import pytest
from configuration import EXAMPLES
from jobs import dataset, run_tool
from uploads import upload, upload_list

AWKWARD = "a b'(c)$x"
VCFS = [EXAMPLES / name for name in ("T1.snvs.vcf", "T1.indels.vcf", "T2.vcf")]


def annotate(galaxy, history, inputs, state="ok"):
    given = {"inputs": inputs, "reference|installed": "simulated"}
    return run_tool(galaxy, history, "gust_annotate", given, state)


@pytest.mark.parametrize(
    ("elements", "tumours"),
    [
        ([AWKWARD, '.C57BL/6J, "left"; #1', "Leber ü `id`.vcf"], None),
        (["m1.snvs.vcf", "m1.indels.vcf", "m2.snvs.vcf"], ["m1", "m2.snvs.vcf"]),
    ],
)
def test_elements_name_the_tumours(galaxy, history, elements, tumours):
    calls = upload_list(galaxy, history, "calls", dict(zip(elements, VCFS, strict=True)), "vcf")
    job = annotate(galaxy, history, {"src": "hdca", "id": calls})
    assert sorted(job.column("tumours", "sample")) == sorted(tumours or elements)


def test_a_dataset_outside_a_collection_keeps_its_name_unless_another_has_it(galaxy, history):
    first, second = (dataset(upload(galaxy, history, path, "vcf", AWKWARD)) for path in VCFS[:2])
    assert annotate(galaxy, history, {"values": [first]}).column("tumours", "sample") == [AWKWARD]
    refused = annotate(galaxy, history, {"values": [first, second]}, state="error")
    assert f"two datasets are named '{AWKWARD}'" in refused.details["stderr"]


def test_a_fetched_reference_is_offered_by_name_and_can_be_used(galaxy, history):
    value = "mm39_ensembl112_v1"
    run_tool(galaxy, history, "gust_fetch_reference", {"named": "mm39"})
    assert value in [
        row[0] for row in galaxy.api.tool_data.show_data_table("gust_references")["fields"]
    ]
    given = {"reference|installed": value, "oncogenes": 0, "suppressors": 0, "tumours": 5}
    job = run_tool(galaxy, history, "gust_simulate", given)
    assert set(job.column("calls", "Hugo_Symbol")) == {"Gene1", "Gene2"}
