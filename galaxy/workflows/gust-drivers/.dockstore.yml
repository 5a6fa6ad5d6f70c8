version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /gust-drivers.ga
    testParameterFiles:
      - /gust-drivers-tests.yml
    authors:
      - name: The GUST suite contributors
