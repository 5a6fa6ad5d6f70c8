"""Containers, run as a cluster runs them: any uid, no network, no home, a read-only root."""

import json
import os
import re
import subprocess
from functools import cache
from pathlib import Path

from gust_models import __version__

CONTAINERS = Path(__file__).resolve().parents[1]
IMAGES = re.findall(r"^FROM .* AS (gust.*)$", (CONTAINERS / "Dockerfile").read_text(), re.M)
# Only root can clean up after another uid.
UID = os.getuid() or 54321


def engine(*words, check=True):
    command = [os.environ["GUST_ENGINE"], *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def tag(image):
    return f"{image}:{__version__}"


@cache
def inspect(image):
    return json.loads(engine("image", "inspect", tag(image)).stdout)[0]


@cache
def confinement():
    options = ["--rm", "--read-only", "--tmpfs=/tmp:mode=1777", "--cap-drop=all"]
    options += [f"--user={UID}:{UID}", "--env=HOME=/nonexistent"]
    if "podman" in engine("--version").stdout:
        # Podman would add the uid to /etc/passwd, and writable folders beside /tmp.
        options += ["--passwd=false", "--read-only-tmpfs=false"]
        options += ["--userns=keep-id"] if os.getuid() else []
    return options


def run(image, command, *options, network="none", check=True):
    confined = [*confinement(), f"--network={network}", *options]
    return engine("run", *confined, tag(image), "sh", "-ec", command, check=check)


def writable(folder):
    folder.mkdir(exist_ok=True)
    folder.chmod(0o777)
    return folder
