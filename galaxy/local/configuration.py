"""The configuration files of a Galaxy on loopback that has GUST's tools and calls no other host."""

import os
import secrets
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import yaml

GALAXY = Path(__file__).resolve().parents[1]
TOOLS = GALAXY / "tools" / "gust"
DATA_MANAGER = GALAXY / "data_managers" / "data_manager_gust"
EXAMPLES = TOOLS / "test-data"
ADMIN = "admin@example.org"
# The jobs get these from the environment in which Galaxy was started.
_PASSED_ON = ("MLFLOW_", "GUST_ENSEMBL_URL")
_OFFLINE = {
    "conda_auto_init": False,
    "dependency_resolvers": [],
    "enable_mulled_containers": False,
    "involucro_auto_init": False,
    "container_resolvers": [{"type": "explicit"}],
    "enable_tool_shed_check": False,
    "biotools_use_api": False,
    "tool_training_recommendations": False,
    "enable_old_display_applications": False,
}


def configure(folder: Path, container_command: str | None = None) -> dict[str, Any]:
    """Write galaxy.yml and what it names, and return its settings. Earlier data is kept."""
    (folder / "data" / "config").mkdir(parents=True, exist_ok=True)
    (folder / "tool-data").mkdir(exist_ok=True)
    references = folder / "tool-data" / "gust_references.loc"
    if not references.exists():
        example = (EXAMPLES / references.name).read_text()
        references.write_text(example.replace("${__HERE__}", str(EXAMPLES)))
    write_job_environment(folder, {k: v for k, v in os.environ.items() if k.startswith(_PASSED_ON)})
    secret = folder / "id_secret"
    if not secret.exists():
        secret.write_text(secrets.token_hex(16))
    settings = {
        **_OFFLINE,
        "data_dir": str(folder / "data"),
        "managed_config_dir": str(folder / "data" / "config"),
        "database_connection": _database(folder / "data" / "universe.sqlite"),
        "amqp_internal_connection": f"sqlalchemy+{_database(folder / 'data' / 'control.sqlite')}",
        "tool_data_path": str(folder / "tool-data"),
        "tool_config_file": _write(folder / "tool_conf.xml", _toolbox()),
        "tool_sheds_config_file": _write(folder / "tool_sheds_conf.xml", "<tool_sheds/>"),
        "tool_data_table_config_path": _write(folder / "data_tables.xml", _data_tables(folder)),
        "data_manager_config_file": _write(folder / "data_managers.xml", _data_managers()),
        "sanitize_allowlist_file": _write(
            folder / "allow_html.txt", "gust_run\ngust_report\ngust_atlas\ngust_compare_cohorts\n"
        ),
        "bootstrap_admin_api_key": secrets.token_hex(16),
        "id_secret": secret.read_text(),
        "admin_users": ADMIN,
        "log_level": "INFO",
        # Otherwise every job and upload imports Galaxy afresh, to describe its outputs.
        "enable_celery_tasks": True,
        "celery_conf": {"result_backend": f"db+{_database(folder / 'data' / 'results.sqlite')}"},
        "metadata_strategy": "directory_celery",
        "job_config": _jobs(folder, container_command),
    }
    _write(folder / "galaxy.yml", yaml.safe_dump({"galaxy": settings}))
    return settings


def write_job_environment(folder: Path, variables: dict[str, str]) -> None:
    """Each job reads this file as it starts, so no value stands in a command or a job script."""
    lines = (f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
    _write(folder / "job_environment.sh", "".join(lines))


def wrappers() -> list[Path]:
    return sorted(path for path in TOOLS.glob("*.xml") if path.read_text().startswith("<tool "))


def tool_ids() -> list[str]:
    return [*(f"gust_{path.stem}" for path in wrappers()), "gust_fetch_reference"]


def workflows() -> list[Path]:
    return sorted(GALAXY.glob("workflows/*/*.ga"))


def _database(path: Path) -> str:
    """With SQLite's defaults, a busy machine fails jobs because "the database is locked"."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}?isolation_level=IMMEDIATE&timeout=120"


def _jobs(folder: Path, container_command: str | None) -> dict[str, Any]:
    on_host = {
        "runner": "local",
        "env": [
            {"execute": f"export PATH={shlex.quote(os.environ['GUST_BIN'])}:$PATH"},
            {"file": str(folder / "job_environment.sh")},
        ],
    }
    in_images = {
        "runner": "local",
        "docker_enabled": True,
        "docker_cmd": container_command,
        "docker_sudo": False,
        "docker_net": "none",
        "docker_run_extra_arguments": "--pull=never --read-only",
        "require_container": True,
    }
    return {
        "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 3}},
        "execution": {
            "default": "galaxy",
            "environments": {
                "galaxy": {"runner": "local"},
                "gust": in_images if container_command else on_host,
            },
        },
        "tools": [{"id": tool, "environment": "gust"} for tool in tool_ids()],
    }


def _toolbox() -> str:
    tools = "".join(f"<tool file={quoteattr(str(path))}/>" for path in wrappers())
    return f"""<toolbox>
        <tool file="data_source/upload.xml"/>
        <section id="gust" name="GUST: driver genes">{tools}</section>
        <section id="collections" name="Collections">
            <tool file="${{model_tools_path}}/apply_rules.xml"/>
        </section>
    </toolbox>"""


def _data_tables(folder: Path) -> str:
    sample = (TOOLS / "tool_data_table_conf.xml.sample").read_text()
    return sample.replace('"tool-data/', f'"{folder}/tool-data/')


def _data_managers() -> str:
    text = (DATA_MANAGER / "data_manager_conf.xml").read_text()
    return text.replace('tool_file="', f'tool_file="{DATA_MANAGER}/')


def _write(path: Path, text: str) -> str:
    path.touch(mode=0o600)
    path.write_text(text)
    return str(path)
