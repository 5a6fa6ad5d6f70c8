"""Annotations that restate the label, or how well studied a gene is. None is a predictor."""

import re

# UniProt's Disease category, and the keywords that it gives to cancer genes as such.
_DISEASE = r"""
    cancer|carcino|chromosomal.rearrangement|disabilit|diseas|disorders?\b|lymphoma|melanoma
    |metasta|neoplas|oncogen|retardation|sarcoma|syndrom|tumou?r|emia\b|pathy\b|\bgout\b|\bscid\b
    |acidur|albinism|amyloidosis|aneurysm|asthma|ataxia|atherosclero|autis|autoimmun|blindness
    |cataract|cholestasis|congenita|cystinuria|deafness|defect|degeneration|diabetes|dwarfism
    |dyskinesia|dysplasia|dysostosis|dystonia|dystroph|elliptocytosis|epilep|epidermolysis
    |erythrocytosis|exostoses|failure|familial|fibrillation|gangliosidosis|glaucoma|hemophilia
    |hereditary|hermaphrodit|heterotaxy|holoprosencephaly|hyperplasia|hypogonad|hypoplasia
    |hypothyroid|hypotrichosis|ichthyosis|imperfecta|keratoderma|ketonuria|leber|lipidosis
    |lipofuscinosis|lissencephaly|lupus|microcephaly|microphthalmia|mucopolysaccharidosis
    |nephronophthisis|obesity|ophthalmoplegia|osteopetrosis|osteoporosis|parkinson|pigmentos
    |poikilocytosis|schizophrenia|synostosis|thrombophilia
"""
# Keywords that say what has been done with a protein, and nothing of what it is.
_STUDY = r"3d-structure|direct.protein.sequencing|pharmaceutical|proteomics.id|reference.proteome"
BARRED_KEYWORDS = f"(?ix){_DISEASE}|{_STUDY}"

_LABEL_SOURCES = "bailey|census|cgc|clinvar|cosmic|disgenet|drivers?|intogen|ncg|omim|oncokb|tsgs?"
_BARRED_NAMES = re.compile(
    rf"(?ix){_DISEASE}|vogelstein|pubmed|publication|citation"
    rf"|(?<![a-z])(?:{_LABEL_SOURCES})(?![a-z])"
)


def names_disease_genes(text: str) -> bool:
    """Whether the name of a list or a column says that it is about disease or publications."""
    return bool(_BARRED_NAMES.search(text.replace("_", " ")))
