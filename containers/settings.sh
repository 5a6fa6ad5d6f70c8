# Sourced by the scripts beside it.
root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' "$root/gust_models/__init__.py")
images=$(sed -n 's/^FROM .* AS \(gust.*\)$/\1/p' "$root/containers/Dockerfile")
cache=${GUST_CONTAINER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gust-containers}
