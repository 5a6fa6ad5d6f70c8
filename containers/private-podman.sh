#!/bin/sh
# Set up an engine that needs no daemon and no image registry, and print the path of its command.
#
#     GUST_ENGINE=$(containers/private-podman.sh) containers/build.sh
#
# It is podman with runc, a store of its own under GUST_CONTAINER_CACHE, and a base image made
# from this machine's Debian sources. Run it as root on Debian 12.
set -eu
. "$(dirname "$0")/settings.sh"
base=localhost/gust-base:bookworm
exec 3>&1 1>&2

if ! { command -v podman && command -v runc && command -v mmdebstrap; } >/dev/null; then
    apt-get update
    apt-get install -y --no-install-recommends podman buildah runc mmdebstrap
fi

mkdir -p "$cache"
cache=$(cd "$cache" && pwd)
cat >"$cache/storage.conf" <<EOF
[storage]
driver = "overlay"
graphroot = "$cache/root"
runroot = "$cache/run"
EOF

# crun refuses hybrid cgroups, and podman's own limits are above what many hosts allow.
cat >"$cache/containers.conf" <<EOF
[containers]
netns = "none"
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "$cache/tmp"
image_copy_tmp_dir = "$cache"
[network]
network_config_dir = "$cache/net"
EOF

cat >"$cache/podman.new" <<EOF
#!/bin/sh
export CONTAINERS_STORAGE_CONF="$cache/storage.conf" CONTAINERS_CONF="$cache/containers.conf"
case \${1-} in
pull) echo "this engine pulls no images; containers/build.sh builds them" >&2; exit 1 ;;
run) shift; exec podman run --pull=never "\$@" ;;
build) shift; exec podman build --pull=never --network=host --build-arg BASE_IMAGE=$base "\$@" ;;
*) exec podman "\$@" ;;
esac
EOF
chmod +x "$cache/podman.new"
mv "$cache/podman.new" "$cache/podman"

if ! "$cache/podman" image exists $base; then
    sources=/etc/apt/sources.list.d/debian.sources
    [ -f $sources ] || sources=/etc/apt/sources.list
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mmdebstrap --variant=apt --include=python3,python3-venv,ca-certificates \
        --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-include=/usr/share/doc/*/copyright' \
        --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
        bookworm "$work/base.tar" $sources
    "$cache/podman" import "$work/base.tar" $base
fi
echo "$cache/podman" >&3
