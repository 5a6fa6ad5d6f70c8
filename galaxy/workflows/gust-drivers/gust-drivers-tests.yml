- doc: The planted drivers of a simulated cohort are found and reported
  job:
    Mutation calls:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: cohort, path: test-data/cohort.maf, filetype: tabular}
    Reference file: {class: File, path: test-data/simulated.ref, filetype: npz}
    Method: default
    False discovery rate: 0.1
  outputs:
    Genes:
      asserts:
        - {that: has_line_matching, expression: 'ONC1\t\S+\t\S*\tOG\t.*'}
        - {that: has_line_matching, expression: 'SUP1\t\S+\t\S*\tTSG\t.*'}
    Driver mutations:
      asserts:
        - {that: has_text_matching, expression: '\tONC1\tp\.'}
    Drivers by tumour:
      asserts:
        - {that: has_text, text: ONC1 p.}
    Report:
      asserts:
        - {that: has_text, text: ONC1}
    Tumours:
      asserts:
        - {that: has_text, text: simulated_0200}
    Rule and call:
      asserts:
        - {that: has_line_matching, expression: 'ONC1\t\S+\tOG\tOG\ttrue\t.*'}
