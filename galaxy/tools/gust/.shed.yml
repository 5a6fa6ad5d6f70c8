name: gust
owner: gust
description: Find the genes that drive a tumour cohort, and tell oncogenes from tumour suppressors
long_description: |
  GUST reads a cohort's somatic mutation calls, from VCFs, a MAF or a plain table, in any species.
  It calls each gene an oncogene, a tumour suppressor or a passenger, and says why. Further tools
  train and transfer models, compare cohorts, and rank genes by their properties.
type: unrestricted
categories:
  - Variant Analysis
  - Statistics
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "{{ tool_name }}, from the GUST suite for driver genes"
suite:
  name: suite_gust
  description: Find the genes that drive a tumour cohort, and their roles
  type: repository_suite_definition
