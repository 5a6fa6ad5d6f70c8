# An example job configuration for Galaxy on a Slurm cluster. Name it as job_config_file in
# galaxy.yml, and put in your own partition and paths.
#
# Each cohort is one job, so a workflow that is mapped over a collection fills the cluster.
# Galaxy's job and data folders must be on a file system that the nodes share.
runners:
  local:
    load: galaxy.jobs.runners.local:LocalJobRunner
    workers: 4
  slurm:
    load: galaxy.jobs.runners.slurm:SlurmJobRunner  # needs slurm-drmaa
    drmaa_library_path: /usr/lib/slurm-drmaa/lib/libdrmaa.so.1

execution:
  default: local
  environments:
    local:
      runner: local
    gust_cohort:
      runner: slurm
      native_specification: --partition=main --nodes=1 --ntasks=2 --mem=8000 --time=1:00:00
      env: &gust
        # Puts GUST and its Python on the PATH, and may export MLFLOW_TRACKING_URI and its token.
        - file: /shared/galaxy/gust_environment.sh
    gust_training:
      runner: slurm
      native_specification: --partition=main --nodes=1 --ntasks=8 --mem=16000 --time=4:00:00
      env: *gust
    gust_download:  # compute nodes often have no way out to Ensembl
      runner: local
      env: *gust

tools:
  - {id: gust_run, environment: gust_cohort}
  - {id: gust_annotate, environment: gust_cohort}
  - {id: gust_estimate_selection, environment: gust_cohort}
  - {id: gust_featurize, environment: gust_cohort}
  - {id: gust_predict, environment: gust_cohort}
  - {id: gust_interpret, environment: gust_cohort}
  - {id: gust_compare_20_20, environment: gust_cohort}
  - {id: gust_report, environment: gust_cohort}
  - {id: gust_atlas, environment: gust_cohort}
  - {id: gust_compare_cohorts, environment: gust_cohort}
  - {id: gust_evaluate, environment: gust_cohort}
  - {id: gust_transfer_mouse, environment: gust_cohort}
  - {id: gust_build_reference, environment: gust_cohort}
  - {id: gust_conservation, environment: gust_cohort}
  - {id: gust_simulate, environment: gust_cohort}
  - {id: gust_rank_genes, environment: gust_cohort}
  - {id: gust_train_human, environment: gust_training}
  - {id: gust_train_ranker, environment: gust_training}
  - {id: gust_gene_properties, environment: gust_training}
  - {id: gust_fetch_reference, environment: gust_download}
