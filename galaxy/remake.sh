#!/usr/bin/env bash
# Remake what the wrappers take from GUST itself: their tables' columns, and the test data.
. "$(dirname "$0")/local/install.sh"

"$gust_bin/python" "$here/remake/columns.py"
"$gust_bin/python" "$here/remake/examples.py"
