#!/bin/sh
# Run by the Dockerfile: install packages at their locked versions, with bytecode.
set -eu

if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca; fi
pip install --quiet --no-cache-dir --no-compile --disable-pip-version-check \
    --constraint /opt/gust/share/requirements.lock "$@"

cd /opt/gust/lib/python3*/site-packages
for library in matplotlib pandas pyarrow scipy sklearn xarray; do
    if [ -d "$library" ]; then find "$library" -type d -name tests -prune -exec rm -r {} +; fi
done
python -m compileall -q -j 0 "$PWD"
