"""The Galaxy wrappers say what the executables do. galaxy/test.sh runs them on a real Galaxy."""

import argparse
import json
import re
import runpy
from xml.etree import ElementTree

import pytest

from gust_models import __version__
from gust_models.reference.catalogue import NAMED
from gust_models.reference.storage import FORMAT_VERSION
from gust_tools.cli import COMMANDS, tool_parser
from tests.galaxy_wrappers.builders import FILES, GALAXY, load

# Galaxy has its own help, version command and view of errors.
NOT_WRAPPED = {"--help", "--version", "--debug"}
WRAPPERS = {path.stem: load(path) for path in FILES}
COLUMNS = runpy.run_path(GALAXY / "remake" / "columns.py")
each_wrapper = pytest.mark.parametrize("wrapper", WRAPPERS.values(), ids=WRAPPERS)


def options(command):
    return {a.option_strings[-1]: a for a in tool_parser(command)._actions if a.option_strings}


def default_of(param):
    if param.get("type") == "boolean":
        return param.get("checked") == "true"
    if param.get("type") == "select":
        chosen = param.find("option[@selected='true']")
        return None if chosen is None else chosen.get("value")
    return param.get("value") or None


def disagreements(wrapper):
    """Each way in which a field of the form differs from the option that it names."""
    actions, found = options(wrapper.command), []
    for name, param in wrapper.params.items():
        if name != "outputs" and not re.search(rf"[$.]{name}\b", wrapper.template):
            found.append(f"{name} is unused")
        if flag := param.get("argument"):
            found += [f"{flag}: {what}" for what in field_faults(param, actions[flag], wrapper)]
    return found


def field_faults(param, action, wrapper):
    flag, parse, default = param.get("argument"), action.type or str, default_of(param)
    if (parse(default) if isinstance(default, str) else default) != (
        None if action.default == [] else action.default
    ):
        yield "default"
    if action.choices and {o.get("value") for o in param.iter("option")} != set(action.choices):
        yield "choices"
    if action.required and param.get("optional") == "true":
        yield "required"
    if param.get("type") == "boolean" and param.get("truevalue") != flag:
        yield "switch"
    repeats = isinstance(action, argparse._AppendAction)
    if param.get("type") == "data" and (param.get("multiple") == "true") != repeats:
        yield "multiple"
    name = flag.removeprefix("--").replace("-", "_")
    passed = re.findall(rf"{flag}[ =]'?\$([\w.]+)", wrapper.template)
    if not repeats and any(value.rpartition(".")[2] != name for value in passed):
        yield "another field's value"
    for limit in filter(None, (param.get("min"), param.get("max"))):
        try:
            parse(limit)
        except argparse.ArgumentTypeError:
            yield "limit"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_wrapped_and_no_other(command):
    own = [wrapper.flags for wrapper in WRAPPERS.values() if wrapper.command == command]
    assert set().union(*own) == set(options(command)) - NOT_WRAPPED


@each_wrapper
def test_fields_agree_with_their_options(wrapper):
    assert disagreements(wrapper) == []


@each_wrapper
def test_an_option_with_a_default_has_a_field_that_names_it(wrapper):
    named = {param.get("argument") for param in wrapper.params.values()}
    actions = options(wrapper.command)
    assert {flag for flag in wrapper.flags if actions[flag].default not in (None, [])} <= named


@pytest.mark.parametrize(
    ("field", "attribute", "value", "fault"),
    [
        ("fdr", "value", "0.05", "default"),
        ("fdr", "max", "2", "limit"),
        ("transfer", "checked", "true", "default"),
        ("transfer", "truevalue", "--no-report", "switch"),
        ("exclude", "multiple", "false", "multiple"),
    ],
)
def test_a_changed_field_is_noticed(field, attribute, value, fault):
    wrapper = load(GALAXY / "tools" / "gust" / "run.xml")
    wrapper.params[field].set(attribute, value)
    assert disagreements(wrapper) == [f"--{field}: {fault}"]


@each_wrapper
def test_versions_agree(wrapper):
    root = wrapper.root
    assert root.get("version").startswith(f"{__version__}+galaxy")
    assert root.find("requirements/requirement").get("version") == __version__
    image = root.findtext("requirements/container")
    assert image in (f"gust:{__version__}", f"gust-{wrapper.command}:{__version__}")
    assert {f.get("value") for f in root.iterfind(".//filter[@column='3']")} <= {
        f"{FORMAT_VERSION}"
    }


@each_wrapper
def test_no_token_is_left_unfilled(wrapper):
    assert re.findall(r"@[A-Z0-9_]+@", ElementTree.tostring(wrapper.root, "unicode")) == []


def test_the_data_manager_offers_every_named_reference():
    offered = WRAPPERS["fetch_reference"].params["named"].iter("option")
    assert [option.get("value") for option in offered] == list(NAMED)


def test_the_columns_are_those_of_the_declared_tables():
    is_current = COLUMNS["TARGET"].read_text() == COLUMNS["columns_xml"]()
    assert is_current, "a table's columns have changed; run galaxy/remake.sh"


@each_wrapper
def test_each_declared_table_that_is_written_names_its_own_columns(wrapper):
    formats = {table.name.replace("-", "_"): table for table in COLUMNS["table_formats"]()}
    for output in wrapper.root.iterfind("outputs/data[actions]"):
        name = output.get("name")
        if table := formats.get(name) or formats.get(f"comparison_{name}"):
            assert output.find("actions/action").get("default").split(",") == list(table.schema)


@pytest.mark.parametrize("path", sorted(GALAXY.glob("workflows/*/*.ga")), ids=lambda p: p.stem)
def test_workflows_use_the_current_wrappers(path):
    versions = {w.root.get("id"): w.root.get("version") for w in WRAPPERS.values()}
    steps = json.loads(path.read_text())["steps"].values()
    used = {(s["tool_id"], s["tool_version"]) for s in steps if "gust_" in str(s["tool_id"])}
    assert used and used <= set(versions.items())
