version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /gust-many-cohorts.ga
    testParameterFiles:
      - /gust-many-cohorts-tests.yml
    authors:
      - name: The GUST suite contributors
