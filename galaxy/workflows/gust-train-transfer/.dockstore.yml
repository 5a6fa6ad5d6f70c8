version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /gust-train-transfer.ga
    testParameterFiles:
      - /gust-train-transfer-tests.yml
    authors:
      - name: The GUST suite contributors
