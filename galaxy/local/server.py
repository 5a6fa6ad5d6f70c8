"""Start and stop a Galaxy on loopback: its web process and its task worker."""

import os
import secrets
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bioblend.galaxy import GalaxyInstance
from configuration import ADMIN, configure

HOME = Path(os.environ["GUST_GALAXY_DIR"])
_START_SECONDS = 300


@dataclass(frozen=True)
class Galaxy:
    url: str
    key: str
    password: str
    folder: str

    @property
    def api(self) -> GalaxyInstance:
        return GalaxyInstance(self.url, key=self.key)


@contextmanager
def running_galaxy(
    folder: Path, port: int, container_command: str | None = None
) -> Iterator[Galaxy]:
    """A Galaxy that keeps its data in `folder`, and the account of its administrator."""
    if _is_open(port):
        raise SystemExit(f"Port {port} is in use; set GUST_GALAXY_PORT to another.")
    settings = configure(folder, container_command)
    programs = HOME / "galaxy" / "bin"
    variables = {
        "PATH": f"{programs}:{os.environ['PATH']}",
        # Jobs would activate this one, and its Python would hide GUST's.
        "VIRTUAL_ENV": "",
        "GALAXY_CONFIG_FILE": str(folder / "galaxy.yml"),
    }
    web = [programs / "galaxy-web", "-c", folder / "galaxy.yml", "-b", f"127.0.0.1:{port}"]
    worker = [programs / "celery", "--app", "galaxy.celery", "worker", "--pool", "threads"]
    worker += ["--concurrency", "2", "--queues", "galaxy.internal"]
    with ExitStack() as stack:
        stack.enter_context(background(worker, folder / "worker.log", variables))
        stack.enter_context(background(web, folder / "galaxy.log", variables, port))
        url = f"http://127.0.0.1:{port}"
        yield _administrator(url, settings["bootstrap_admin_api_key"], folder)


@contextmanager
def background(
    command: list[str | Path], log: Path, variables: dict[str, str], port: int | None = None
) -> Iterator[None]:
    """Run a server for the length of the block, which begins once it listens on `port`."""
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=log.parent,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while port and not _is_open(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{log.read_text()[-3000:]}\nThe server did not start; see {log}.")
            time.sleep(0.5)
        yield
    finally:
        _stop(process)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def stop_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _stop(process: subprocess.Popen[bytes]) -> None:
    for how in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, how)
            process.wait(10)


def _is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _administrator(url: str, bootstrap_key: str, folder: Path) -> Galaxy:
    users = GalaxyInstance(url, key=bootstrap_key).users
    password = folder / "password"
    if not password.exists():
        password.touch(mode=0o600)
        password.write_text(secrets.token_urlsafe(9))
    found = users.get_users(f_email=ADMIN)
    user = found[0] if found else users.create_local_user("admin", ADMIN, password.read_text())
    return Galaxy(url, users.create_user_apikey(user["id"]), password.read_text(), str(folder))
