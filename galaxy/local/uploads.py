"""Put files into a history."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import requests
from server import Galaxy


def upload(galaxy: Galaxy, history: str, path: Path, datatype: str, name: str = "") -> str:
    target = {"destination": {"type": "hdas"}}
    return _fetch(galaxy, history, target, {name or path.name: path}, datatype)["outputs"][0]["id"]


def upload_list(
    galaxy: Galaxy, history: str, name: str, elements: dict[str, Path], datatype: str
) -> str:
    target = {"destination": {"type": "hdca"}, "collection_type": "list", "name": name}
    return _fetch(galaxy, history, target, elements, datatype)["output_collections"][0]["id"]


def _fetch(
    galaxy: Galaxy, history: str, target: dict[str, Any], files: dict[str, Path], datatype: str
) -> dict[str, Any]:
    elements = [{"src": "files", "name": name, "ext": datatype} for name in files]
    with ExitStack() as stack:
        attached = {
            f"files_{number}|file_data": stack.enter_context(path.open("rb"))
            for number, path in enumerate(files.values())
        }
        response = requests.post(
            f"{galaxy.url}/api/tools/fetch",
            headers={"x-api-key": galaxy.key},
            data={"history_id": history, "targets": json.dumps([target | {"elements": elements}])},
            files=attached,
            timeout=60,
        )
    response.raise_for_status()
    galaxy.api.jobs.wait_for_job(response.json()["jobs"][0]["id"], interval=0.5)
    return response.json()
