#!/bin/sh
# Run by the Dockerfile: install packages at their locked versions, with bytecode.
set -eu

if [ -s /run/secrets/ca ]; then export SSL_CERT_FILE=/run/secrets/ca; fi
/installer/bin/uv pip install --quiet --no-cache --python /opt/gust/bin/python \
    --constraints /opt/gust/share/requirements.lock "$@"

cd /opt/gust/lib/python3*/site-packages
for library in matplotlib pandas pyarrow scipy sklearn xarray; do
    if [ -d "$library" ]; then find "$library" -type d -name tests -prune -exec rm -r {} +; fi
done
/opt/gust/bin/python -m compileall -q -j 0 "$PWD"
