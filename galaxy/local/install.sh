# Sourced by the scripts in galaxy/. Galaxy, planemo and GUST each get an environment, since their
# pins conflict. Sets $here (galaxy/), $home (where all is installed) and $gust_bin.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
home=${GUST_GALAXY_DIR:-$here/.local}
# Without bytecode, every start would compile Galaxy again.
unset PYTHONDONTWRITEBYTECODE

# install NAME REQUIREMENT...
install() {
    local folder=$home/$1
    shift
    [ "$(cat "$folder/installed" 2>/dev/null)" = "$*" ] && return
    PATH=$PATH:$home/uv/bin
    if ! command -v uv >/dev/null; then
        python3 -m venv "$home/uv"
        "$home/uv/bin/pip" install --quiet uv
    fi
    echo "Installing $* into $folder"
    uv venv --quiet --clear --python python3 "$folder"
    uv pip install --quiet --python "$folder" "$@"
    echo "$*" >"$folder/installed"
}

install_galaxy() {
    install galaxy galaxy==26.1.1
    install planemo planemo==0.75.47 playwright pytest pytest-xdist
}

gust_bin=$(dirname "$here")/.venv/bin
if [ ! -x "$gust_bin/gust" ]; then
    install gust --editable "$(dirname "$here")"
    gust_bin=$home/gust/bin
fi
export GUST_GALAXY_DIR=$home GUST_BIN=$gust_bin
