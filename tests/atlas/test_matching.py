"""Genes and residues of other species, against the atlas's."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest

from gust_models import api
from gust_models.atlas.build import read_proteins
from gust_models.atlas.matching import align, with_human_residues
from gust_models.conservation.alignments import read_alignments
from gust_models.genes.orthologues import mouse_orthologues


def protein(gene, column="protein"):
    return api.load_atlas().genes.filter(gene=gene)[column].item()


def matched(species, changes, reference=None, length=None):
    """The human gene and residue of each (gene, change)."""
    atlas = api.load_atlas()
    rows = pl.DataFrame(changes, ["gene", "protein_change"], orient="row")
    rows = rows.with_columns(
        gene_id=api.resolve_names(rows["gene"], species)["gene_id"].fill_null(rows["gene"]),
        residue=pl.col("protein_change").str.extract(r"(\d+)").cast(int),
        protein_length=pl.lit(length, int),
        pos=1,
        consequence=pl.lit("missense"),
    )
    rows = with_human_residues(rows, atlas, species, None, reference)
    names = dict(atlas.genes["gene_id", "gene"].rows())
    return [(names.get(gene), at) for gene, at in rows["human_gene_id", "human_residue"].rows()]


@pytest.mark.parametrize("species", ["human", "mouse", "dog"])
def test_a_wrong_amino_acid_leaves_the_gene_without_a_residue(species):
    gene = "Kras" if species == "mouse" else "KRAS"
    changes = [(gene, "p.G12D"), (gene, "p.W61L")]
    assert matched(species, changes) == [("KRAS", 12), ("KRAS", None)]


def test_mouse_paralogues_keep_their_own_orthologues():
    changes = [("Hras", "p.Q61L"), ("Kras", "p.G12D"), ("Nras", "p.G13R")]
    assert matched("mouse", changes) == [("HRAS", 61), ("KRAS", 12), ("NRAS", 13)]


def test_trp53_has_its_protein_although_uniprot_calls_it_tp53(tmp_path):
    fasta = ">sp|1|A_MOUSE GN=Tp53\nMTAM\n>sp|2|B_MOUSE GN=Kras\nMTEY\n"
    (tmp_path / "mouse.fa").write_text(fasta)
    assert read_proteins([tmp_path / "mouse.fa"])["ENSMUSG00000059552"] == ["MTAM"]


def test_the_bundled_atlas_carries_trp53s_residues():
    """Ensembl's protein is three residues longer than Swiss-Prot's."""
    assert matched("mouse", [("Trp53", "p.R172H")], length=390) == [("TP53", 175)]


@dataclass
class Proteome:
    proteins: dict

    @property
    def genes(self):
        return pl.DataFrame({"gene_id": list(self.proteins), "gene": list(self.proteins)})

    def protein(self, gene_id):
        return self.proteins[gene_id]


def test_genes_with_other_names_are_matched_by_their_proteins():
    own = {f"g{n}": protein(gene, "mouse_protein") for n, gene in enumerate(["HRAS", "NRAS"])}
    own |= {"g2": "MSTNPKPQRK" + protein("PIK3CA", "mouse_protein"), "g3": "MAGW" * 50}
    changes = [("g0", "p.Q61L"), ("g1", "p.G12D"), ("g2", "p.H1057R"), ("g3", "p.A2V")]
    expected = [("HRAS", 61), ("NRAS", 12), ("PIK3CA", 1047), (None, None)]
    assert matched("vole", changes, Proteome(own)) == expected


def anchored(row, protein, reach=5):
    """{human residue: mouse residue}. The rows lack mouse insertions, so context places a site."""
    sites = {}
    for column, letter in enumerate(row):
        around = (row[max(0, column - n) :][: 2 * reach + 1] for n in (reach, 0, 2 * reach))
        for window, before in zip(around, (reach, 0, 2 * reach), strict=True):
            if letter.isalpha() and len(window) > reach and protein.count(window) == 1:
                sites[column + 1] = protein.find(window) + min(before, column) + 1
                break
    return sites


def agreement(proteins):
    """Over (mouse, human, {human residue: mouse residue}). A site that is not mapped disagrees."""
    agreeing = np.concatenate(
        [
            align(mouse, human)[list(sites.values())] == list(sites)
            for mouse, human, sites in proteins
        ]
    )
    print(f"{agreeing.mean():.3%} of {len(agreeing):,} sites in {len(proteins)} proteins")
    return agreeing.mean()


def test_mouse_residues_agree_with_the_genome_alignments(shared):
    folder = shared / "gene-properties/proteomes"
    swiss_prot = read_proteins([folder / "human.fasta.gz", folder / "mouse.fasta.gz"])
    mouse_ids = dict(mouse_orthologues()["human_gene_id", "gene_id"].rows())
    paths = sorted(shared.glob("conservation/*.fa.*"))
    alignments = [found for path in paths for found in read_alignments(path, [])]
    ids = api.resolve_names([found.symbol for found in alignments], "human")["gene_id"]
    same_isoform = []
    for found, human_id in zip(alignments, ids, strict=True):
        # The human row has no gap, and ends with its stop.
        row, human = (found.rows[name].decode()[:-1] for name in ("mm10", "hg38"))
        if human_id in mouse_ids and human in swiss_prot.get(human_id, ()):
            for mouse in swiss_prot.get(mouse_ids[human_id], ())[:1]:
                if len(sites := anchored(row, mouse)) > 0.95 * sum(map(str.isalpha, row)):
                    same_isoform.append((mouse, human, sites))
    assert len(same_isoform) > 500
    assert agreement(same_isoform) >= 0.99
