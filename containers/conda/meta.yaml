{% set project = load_file_data("../../pyproject.toml", from_recipe_dir=True)["project"] %}
{% set found = load_file_regex(load_file="../../gust_models/__init__.py",
                               regex_pattern='__version__ = "(.+)"', from_recipe_dir=True) %}

package:
  name: gust-suite
  version: {{ found.group(1) }}

source:
  git_url: ../..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation
  entry_points:
{% for name, function in project["scripts"].items() %}
    - {{ name }} = {{ function }}
{% endfor %}
  run_exports:
    - {{ pin_subpackage("gust-suite", max_pin="x.x") }}

requirements:
  host:
    - python {{ project["requires-python"] }}
    - pip
    - setuptools >=77
  run:
    - python {{ project["requires-python"] }}
{% for requirement in project["dependencies"] %}
    - {{ requirement | replace(">=", " >=") | replace("matplotlib", "matplotlib-base") | replace("isal", "python-isal") | replace("edlib", "python-edlib") }}
{% endfor %}

test:
  commands:
    - gust simulate --tumours 40 --out simulated
    - gust run simulated/simulated.maf --reference simulated/simulated.ref --out results
    - test -s results/report.html
    - gust-interpret --help

about:
  license: {{ project["license"] }}
  license_file: LICENSE
  summary: {{ project["description"] }}
