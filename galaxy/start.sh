#!/usr/bin/env bash
# Install and start a Galaxy on loopback, with GUST's tools, workflows and example data.
#
# GUST_GALAXY_PORT  its port (default: 8080)
# GUST_GALAXY_DIR   where it and its data are kept (default: galaxy/.local)
. "$(dirname "$0")/local/install.sh"

install_galaxy
"$gust_bin/python" "$here/remake/examples.py"
exec "$home/planemo/bin/python" "$here/local/serve.py"
