#!/bin/sh
# Build every image, test it as a cluster would run it, and print the sizes. Arguments go to pytest.
#
# GUST_ENGINE names an engine that can pull the base image, such as docker. Without it, this sets
# up podman with a base image of its own, which needs root on Debian 12 but no registry.
set -eu
. "$(dirname "$0")/settings.sh"
cd "$root"

[ -x .venv/bin/pytest ] || make install
GUST_ENGINE=${GUST_ENGINE:-$(containers/private-podman.sh)}
export GUST_ENGINE
containers/build.sh >/dev/null
.venv/bin/pytest containers/tests "$@"

printf '\n| Image | Unpacked size (MB) |\n| --- | ---: |\n'
for image in $images; do
    bytes=$("$GUST_ENGINE" image inspect --format '{{.Size}}' "$image:$version")
    printf '| `%s` | %s |\n' "$image" $(((bytes + 500000) / 1000000))
done
