- doc: A model trained on a simulated cohort is adapted to half of it, and finds the planted drivers
  job:
    Human feature tables:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: features.tsv, path: test-data/features.tsv, filetype: tabular}
    Labels: {class: File, path: test-data/labels.tsv, filetype: tabular}
    Trees: 20
    Folds: 3
    Mouse mutation calls:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: half, path: test-data/half.maf, filetype: tabular}
    Reference file: {class: File, path: test-data/simulated.ref, filetype: npz}
  outputs:
    Genes:
      asserts:
        - {that: has_text, text: gust-mouse}
        - {that: has_line_matching, expression: 'ONC1\t\S+\t\S*\tOG\t.*'}
    Held-out metrics:
      asserts:
        - {that: has_line_matching, expression: 'driver_auc\t(0\.[6-9]|1).*'}
    Mouse model:
      asserts:
        - {that: has_archive_member, path: schema.json}
