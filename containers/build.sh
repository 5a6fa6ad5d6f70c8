#!/bin/sh
# Build the images and tag them with GUST's version.
#
#     containers/build.sh                 all of them
#     containers/build.sh gust-predict    only those named
#
# GUST_ENGINE      docker, podman or a wrapper (default: podman if it is installed, else docker)
# GUST_BASE_IMAGE  another Debian 12 image with Python 3.11
# PIP_CERT         certificates that the package index needs; no image keeps them
set -eu
. "$(dirname "$0")/settings.sh"

engine=${GUST_ENGINE:-$(command -v podman || echo docker)}
command -v "$engine" >/dev/null || { echo "$0: install docker or podman" >&2; exit 1; }
for image; do
    if ! echo "$images" | grep -qxF -- "$image"; then
        printf '%s: there is no image %s; choose from:\n%s\n' "$0" "$image" "$images" >&2
        exit 2
    fi
done

# One copy of the source, so that all images hold the same code and nothing else is sent.
context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT
tar -C "$root" --exclude __pycache__ -cf - containers/Dockerfile containers/install.sh \
    gust_models tools pyproject.toml requirements.lock README.md LICENSE | tar -C "$context" -xf -
chmod -R a+rX "$context"
revision=$(git -C "$root" describe --always --dirty --abbrev=40 --exclude '*' 2>/dev/null || true)

for image in ${*:-$images}; do
    echo "Building $image:$version" >&2
    "$engine" build --file "$context/containers/Dockerfile" --target "$image" \
        --tag "$image:$version" \
        --label "org.opencontainers.image.version=$version" \
        --label "org.opencontainers.image.revision=$revision" \
        ${GUST_BASE_IMAGE:+--build-arg "BASE_IMAGE=$GUST_BASE_IMAGE"} \
        ${PIP_CERT:+--secret "id=ca,src=$PIP_CERT"} \
        "$context"
done
