# `calls` is a file, a folder or a list of them. Any other key is an option of `gust annotate`,
# such as `atlas: ours.zip`, or `no-atlas: true` for a switch.
# `gust simulate --out simulated` writes the files that are named here.
cohorts:
  simulated:
    calls: simulated/simulated.maf
    reference: simulated/simulated.ref
