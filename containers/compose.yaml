# An MLflow server for this machine alone: `docker compose -f containers/compose.yaml up -d`.
# It asks for no password, so its port must stay on loopback.
name: gust
services:
  mlflow:
    image: gust:0.1.0
    pull_policy: never
    command:
      - mlflow
      - server
      - --backend-store-uri=sqlite:////data/mlflow.db
      - --artifacts-destination=/data/artifacts
      - --host=0.0.0.0
      - --port=5000
      - --workers=1
    environment:
      MLFLOW_MODEL_CATALOG_URI: ""
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
    ports:
      - 127.0.0.1:5000:5000
    volumes:
      - mlflow:/data
    read_only: true
    tmpfs:
      - /tmp
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:5000/health", timeout=5)
    restart: unless-stopped
volumes:
  mlflow:
