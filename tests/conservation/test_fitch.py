import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.conservation.fitch import count_changes, read_tree
from gust_models.errors import GustError
from tests.conservation.builders import TREE, newick, pruned, random_tree, sankoff, total_length
from tests.reference.builders import damaged


@pytest.fixture(scope="module")
def tree_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("tree") / "tree.nwk"

    def read(text, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_tree(path, **options)

    return read


@pytest.mark.parametrize("seed", range(50))
def test_changes_and_time_equal_those_of_sankoff_on_the_pruned_tree(tree_of, seed):
    draw = random.Random(seed)
    names = [f"s{number}" for number in range(draw.randint(3, 30))]
    nested = random_tree(draw, names)
    aligned = draw.sample(names, draw.randint(2, len(names)))
    rows = {name: "".join(draw.choices("AAACDEW-?X", k=40)) for name in aligned}
    tree = tree_of(newick(nested) + ";")
    changes, time = count_changes(tree, {name: row.encode() for name, row in rows.items()})
    for place in range(40):
        column = {name: row[place] for name, row in rows.items() if row[place] not in "-?X"}
        kept = pruned(nested, column) or "none"
        assert changes[place] == min(sankoff(kept, column).values() if column else [0])
        assert time[place] == pytest.approx(total_length(kept) / 1000)


def test_labels_comments_and_spacing_do_not_change_a_tree(tree_of):
    dressed = (
        "\ufeff[&R] (('hg38':1e1, pan:10.0)'n 1':90[&h={1,2}],\r\n(mm10:20,rn6:20)0.98:80)root:0;\n"
    )
    assert tree_of(dressed) == tree_of(TREE)
    assert "Mus_musculus" in tree_of(TREE.replace("mm10", "'Mus musculus'")).tips


def test_deep_nesting_is_read(tree_of):
    assert tree_of("(" * 100_000 + TREE[:-1] + ":0)" * 100_000) == tree_of(TREE)
    ladder = "(" * 4000 + "s0" + "".join(f":1,s{n}:{n})" for n in range(1, 4001))
    tree = tree_of(ladder)
    changes, _ = count_changes(tree, {name: b"A" if name != "s7" else b"C" for name in tree.tips})
    assert changes.tolist() == [1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((a:0.1,b:0.3):0.1,c:0.25);", "not a rooted time tree"),
        ("((a:0.1,b:0.1):0.1,c:0.2);", "--myr-per-unit"),
        ("((a:1e7,b:1e7):1e7,c:2e7);", "--myr-per-unit"),
        ("((a:0,b:0):0,c:0);", "not a rooted time tree"),
        ("((a,b),c);", "no length"),
        ("((a:9,b:-9):1,c:10);", "not a branch length"),
        ("((a:9,b:nan):1,c:10);", "not a branch length"),
        ("((a:9,a:9):1,c:10);", "'a' 2 times"),
        ("(a:9,b:9);", "2 species"),
        (TREE + TREE, "one tree"),
        (TREE[:20], "not a Newick tree"),
        ("", "not a Newick tree"),
        pytest.param("(" * 900_000, "not a Newick tree", id="brackets"),
        pytest.param("[" * 900_000, "not a Newick tree", id="comments"),
        pytest.param("(" * 2_000_000, "more than 1 MB", id="oversized"),
    ],
)
def test_a_tree_that_cannot_serve_is_refused(tree_of, text, message):
    with pytest.raises(GustError, match=message):
        tree_of(text)


def test_a_stated_unit_scales_the_branches(tree_of):
    tree = tree_of("((hg38:.1,pan:.1):.9,(mm10:.2,rn6:.2):.8);", myr_per_unit=100)
    assert tree.lengths == pytest.approx(tree_of(TREE).lengths)


@given(st.one_of(damaged(TREE.encode()), st.text("(),:;'[]a1 ").map(str.encode)))
def test_any_text_gives_a_tree_or_a_message(tree_of, text):
    with suppress(GustError):
        tree = tree_of(text)
        assert sorted(n for group in tree.children for n in group) == list(
            range(len(tree.lengths) - 1)
        )
