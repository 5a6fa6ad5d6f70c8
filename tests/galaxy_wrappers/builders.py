"""Galaxy's wrappers with their macros expanded, without Galaxy."""

import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

GALAXY = Path(__file__).resolve().parents[2] / "galaxy"
FILES = [p for p in sorted(GALAXY.glob("[dt]*/**/*.xml")) if p.read_text().startswith("<tool ")]
_TEMPLATES = ("command", "configfile")


@dataclass
class Wrapper:
    root: ElementTree.Element

    @property
    def command(self):
        return self.root.findtext("version_command").split()[0].removeprefix("gust-")

    @property
    def template(self):
        return "".join(part.text for part in self.root.iter() if part.tag in _TEMPLATES)

    @property
    def params(self):
        return {param_name(param): param for param in self.root.find("inputs").iter("param")}

    @property
    def flags(self):
        switches = (param.get("truevalue", "") for param in self.params.values())
        return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", " ".join([self.template, *switches])))


def param_name(param):
    return param.get("name") or param.get("argument").removeprefix("--").replace("-", "_")


def load(path):
    root = ElementTree.parse(path).getroot()
    definitions = _definitions(root.find("macros"), path.parent)
    root.remove(root.find("macros"))
    _expand(root, {item.get("name"): item for item in definitions if item.tag == "xml"})
    tokens = {item.get("name"): item.text for item in definitions if item.tag == "token"}
    for _ in range(2):  # tokens hold tokens
        _substitute(root, tokens)
    return Wrapper(root)


def _definitions(macros, folder):
    imports = (ElementTree.parse(folder / item.text).getroot() for item in macros.iter("import"))
    return [*(item for other in imports for item in _definitions(other, folder)), *macros]


def _expand(parent, macros):
    while (call := parent.find("expand")) is not None:
        body = deepcopy(macros[call.get("macro")])
        for holder in list(body.iter()):
            for place in holder.findall("yield"):
                named = call.find(f"token[@name='{place.get('name')}']")
                unnamed = [] if place.get("name") else [c for c in call if c.tag != "token"]
                _replace(holder, place, deepcopy(unnamed if named is None else list(named)))
        values = {key.removeprefix("token_"): value for key, value in body.items() if "_" in key}
        _substitute(body, {f"@{k.upper()}@": v for k, v in (values | call.attrib).items()})
        _replace(parent, call, list(body))
    for child in parent:
        _expand(child, macros)


def _replace(parent, old, new):
    index = list(parent).index(old)
    parent[index : index + 1] = new


def _substitute(root, tokens):
    def filled(text):
        return re.sub(r"@[A-Z0-9_]+@", lambda found: tokens.get(found[0], found[0]), text)

    for element in root.iter():
        element.text = element.text and filled(element.text)
        element.attrib = {key: filled(value) for key, value in element.items()}
