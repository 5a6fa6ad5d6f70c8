import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.errors import GustError
from gust_models.reference.assemble import GeneModel, assemble_reference
from gust_models.reference.storage import load_reference, save_reference
from tests.reference.builders import reference_of, two_genes


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    save_reference(reference_of(folder, two_genes()), folder / "x.ref")
    return folder / "x.ref"


def test_a_reference_made_in_memory_survives_saving(tmp_path):
    cds = "ATG" + "AAA" * 30_000 + "TGA" + "TAA"
    model = GeneModel("id", "Gène", "t", "1", "-", [(200_001, 200_009), (1, 90_000)], cds)
    made = assemble_reference([model], "newt", "v1")
    save_reference(made, tmp_path / "x.ref")
    loaded = load_reference(tmp_path / "x.ref")
    assert (loaded.species, loaded.assembly, loaded.coding_sequence(0)) == ("newt", "v1", cds)
    assert loaded.genes.row(0) == ("id", "Gène", "t", "1", "-", 1, 200_009, 30_002)
    assert np.array_equal(loaded.site_counts, made.site_counts) and made.site_counts.max() > 2**16
    assert loaded.genome_positions(0, [0, 8, 9]).tolist() == [200_009, 200_001, 90_000]
    with pytest.raises(IndexError):
        loaded.genome_positions(0, len(cds))


def test_the_same_inputs_give_the_same_bytes(saved, tmp_path):
    save_reference(reference_of(tmp_path, two_genes()[::-1]), tmp_path / "x.ref")
    assert (tmp_path / "x.ref").read_bytes() == saved.read_bytes()


def with_facts(change):
    def edit(array):
        facts = json.loads(array.tobytes())
        change(facts)
        return np.frombuffer(json.dumps(facts).encode(), np.uint8)

    return "facts", edit


TAMPERING = {
    "bases do not fill": ("cds", lambda array: array[:-1]),
    "do not belong": ("exons", lambda array: array + np.array([[5], [0], [0]])),
    "bad exon positions": ("exons", lambda array: array - np.array([[0], [999], [999]])),
    "bad gene spans": ("exons", lambda array: array + np.array([[0], [1], [1]])),
    "bad flanks": ("flanks", lambda array: array + 100),
    "do not fit its genes": ("site_counts", lambda array: array * 2),
    "bad site counts": ("site_counts", lambda array: array[:, :7]),
    "allow_pickle": ("cds", lambda array: array.astype(object)),
    "later GUST": with_facts(lambda facts: facts.update(version=99)),
    "bad species": with_facts(lambda facts: facts.update(species=[])),
    "out of order": with_facts(lambda facts: facts["genes"].update(strand=["-", "-"])),
    "twice": with_facts(lambda facts: facts["genes"].update(gene_id=["a", "a"])),
    "protein lengths": with_facts(lambda facts: facts["genes"].update(protein_length=[1, 1])),
}


@pytest.mark.parametrize("message", TAMPERING)
def test_tampered_contents_are_refused(saved, tmp_path, message):
    name, edit = TAMPERING[message]
    with np.load(saved) as arrays:
        np.savez(tmp_path / "x.npz", **{**arrays, name: edit(arrays[name])})
    with pytest.raises(GustError, match=message):
        load_reference(tmp_path / "x.npz")


@pytest.mark.parametrize("content", [b"", b">chr1\nACGT\n", b"PK\x03\x04"])
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "x").write_bytes(content)
    with pytest.raises(GustError, match="not a GUST reference"):
        load_reference(tmp_path / "x")


@given(st.randoms(use_true_random=False))
def test_a_flipped_bit_never_changes_a_result(saved, draw):
    data, whole = bytearray(saved.read_bytes()), load_reference(saved)
    data[draw.randrange(len(data))] ^= 1 << draw.randrange(8)
    saved.with_name("flipped").write_bytes(data)
    try:
        loaded = load_reference(saved.with_name("flipped"))
    except GustError as error:
        assert "flipped" in str(error)
    else:
        assert loaded.genes.equals(whole.genes) and np.array_equal(loaded.cds, whole.cds)
        assert np.array_equal(loaded.site_counts, whole.site_counts)
