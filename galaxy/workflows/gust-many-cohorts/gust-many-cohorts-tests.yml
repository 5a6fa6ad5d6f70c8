- doc: A simulated cohort and half of it share their drivers, and keep their names
  job:
    Cohorts:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: whole, path: test-data/cohort.maf, filetype: tabular}
        - {class: File, identifier: "a b'(c)$x", path: test-data/half.maf, filetype: tabular}
    Reference file: {class: File, path: test-data/simulated.ref, filetype: npz}
    False discovery rate: 0.1
  outputs:
    Genes by cohort:
      element_tests:
        whole:
          asserts:
            - {that: has_line_matching, expression: 'SUP1\t\S+\t\S*\tTSG\t.*'}
    Drivers by tumour:
      element_tests:
        whole:
          asserts:
            - {that: has_text, text: ONC1 p.}
    Drivers:
      asserts:
        - {that: has_line_matching, expression: 'ONC1\t\S+\tshared\tOG\t2\t.*'}
        - {that: has_text, text: "a b'(c)$x"}
