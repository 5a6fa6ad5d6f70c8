#!/usr/bin/env bash
# Lint the wrappers and workflows, and test them on a real Galaxy on loopback.
#
#     galaxy/test.sh                  everything
#     galaxy/test.sh ci               the linters and one workflow
#     galaxy/test.sh predict report   only these tools, or workflows such as gust-drivers
#     galaxy/test.sh lint             only one part: lint, forms, names, browser, mlflow or images
. "$(dirname "$0")/local/install.sh"

# needs PROGRAM PACKAGE...
needs() {
    command -v "$1" >/dev/null && return
    local as_root
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -qq --no-install-recommends "${@:2}" >/dev/null
}

asked=" ${*:-all} "
case $asked in *" all "* | *" browser "*) needs chromium chromium fonts-dejavu-core ;; esac
case $asked in *" all "* | *properties*) needs diamond diamond-aligner ;; esac
case $asked in *" all "* | *" images "*)
    export GUST_ENGINE=${GUST_ENGINE:-$("$here/../containers/private-podman.sh")}
    "$here/../containers/build.sh" >/dev/null
    ;;
esac

install_galaxy
"$gust_bin/python" "$here/remake/examples.py"
PYTHONPATH=$here/local exec "$home/planemo/bin/python" "$here/checks/run.py" "$@"
