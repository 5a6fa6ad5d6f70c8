# Every GUST image. build.sh builds and tags them; docs/containers.md explains them.
ARG BASE_IMAGE=python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS base
LABEL org.opencontainers.image.licenses="MIT"
ENV PATH=/opt/gust/bin:/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8
# The public base ships no bytecode, and a read-only container would compile it at every start.
RUN python3 -m compileall -q -x '/(tests?|lib2to3|site-packages)/' \
        "$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
    && python3 -m venv /opt/gust \
    && /usr/sbin/useradd --uid 10001 --no-create-home --home-dir /nonexistent gust \
    && install -d -o gust -g gust /data
WORKDIR /data

FROM base AS locked
COPY requirements.lock containers/install.sh /opt/gust/share/

# Libraries, in layers that the images share. GUST goes on top, so a change of code rebuilds little.
FROM locked AS with-tables
RUN --mount=type=secret,id=ca \
    sh /opt/gust/share/install.sh edlib fastexcel filelock isal numpy polars scipy tqdm

# MLflow's client, to fetch a model or an atlas by `models:/`.
FROM with-tables AS with-registry
RUN --mount=type=secret,id=ca \
    sh /opt/gust/share/install.sh alembic mlflow-skinny sqlalchemy
ENV MLFLOW_DISABLE_TELEMETRY=true

FROM with-registry AS with-readers
RUN --mount=type=secret,id=ca \
    sh /opt/gust/share/install.sh pysam

FROM with-registry AS with-models
RUN --mount=type=secret,id=ca \
    sh /opt/gust/share/install.sh scikit-learn skops

FROM with-models AS with-training
RUN --mount=type=secret,id=ca \
    sh /opt/gust/share/install.sh matplotlib pandas rdata

FROM with-training AS with-diamond
RUN apt-get update \
    && apt-get install -y --no-install-recommends 'diamond-aligner=2.1.3-*' \
    && apt-get clean && rm -rf /var/lib/apt/lists/*

FROM with-diamond AS with-everything
COPY pyproject.toml /opt/gust/share/
RUN --mount=type=secret,id=ca \
    sh /opt/gust/share/install.sh $(python -c 'import sys, tomllib; \
print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"])' </opt/gust/share/pyproject.toml)

FROM locked AS package
COPY pyproject.toml README.md LICENSE /source/
COPY gust_models /source/gust_models
COPY tools /source/tools
RUN --mount=type=secret,id=ca \
    sh /opt/gust/share/install.sh --no-deps /source \
    && pip uninstall --quiet --yes pip setuptools

# The images. Each holds only the executables whose libraries it has.
FROM with-readers AS gust-annotate
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-annotate /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-annotate" \
      org.opencontainers.image.description="Coding mutations, site counts and cohort checks"
USER 10001:10001
CMD ["gust-annotate", "--help"]

FROM with-tables AS gust-estimate-selection
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-estimate-selection /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-estimate-selection" \
      org.opencontainers.image.description="Selection on missense and truncating mutations in each gene"
USER 10001:10001
CMD ["gust-estimate-selection", "--help"]

FROM with-registry AS gust-featurize
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-featurize /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-featurize" \
      org.opencontainers.image.description="One row of features for each gene"
USER 10001:10001
CMD ["gust-featurize", "--help"]

FROM with-training AS gust-train-human
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-train-human /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-train-human" \
      org.opencontainers.image.description="Train a forest on labelled human genes"
USER 10001:10001
CMD ["gust-train-human", "--help"]

FROM with-training AS gust-transfer-mouse
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-transfer-mouse /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-transfer-mouse" \
      org.opencontainers.image.description="Carry a human forest to a mouse cohort"
USER 10001:10001
CMD ["gust-transfer-mouse", "--help"]

FROM with-models AS gust-predict
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-predict /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-predict" \
      org.opencontainers.image.description="Oncogene, tumour suppressor or passenger for each gene"
USER 10001:10001
CMD ["gust-predict", "--help"]

FROM with-registry AS gust-interpret
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-interpret /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-interpret" \
      org.opencontainers.image.description="The drivers by mutation, tumour and group"
USER 10001:10001
CMD ["gust-interpret", "--help"]

FROM with-tables AS gust-compare-20-20
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-compare-20-20 /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-compare-20-20" \
      org.opencontainers.image.description="The 20/20 rule beside the calls"
USER 10001:10001
CMD ["gust-compare-20-20", "--help"]

FROM with-diamond AS gust-rankers
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust-gene-properties /opt/gust/bin/gust-*rank* /opt/gust/bin/
LABEL org.opencontainers.image.title="gust-rankers" \
      org.opencontainers.image.description="Candidate cancer genes from gene properties, with DIAMOND"
USER 10001:10001
CMD ["gust-rank-genes", "--help"]

FROM with-everything AS gust
COPY --from=package /opt/gust/lib /opt/gust/lib
COPY --from=package /opt/gust/bin/gust* /opt/gust/bin/
LABEL org.opencontainers.image.title="gust" \
      org.opencontainers.image.description="Find the genes that drive a tumour cohort, and their roles"
USER 10001:10001
CMD ["gust", "--help"]
