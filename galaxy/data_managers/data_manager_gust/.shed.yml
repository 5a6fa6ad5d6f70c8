name: data_manager_gust
owner: gust
description: Install references for GUST from Ensembl
long_description: |
  Fetches the gene models and coding sequences of a fixed Ensembl release, checks them, and adds a
  reference for mouse, human, dog or rat to the gust_references data table.
type: unrestricted
categories:
  - Data Managers
