"""The least that a command could do: python floor.py MODULE,MODULE FILE...

It starts Python, imports those modules, and reads and unpacks the files.
"""

import importlib
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for module in filter(None, sys.argv[1].split(",")):
        importlib.import_module(module)
    for path in map(Path, sys.argv[2:]):
        for file in path.iterdir() if path.is_dir() else [path]:
            if file.suffix == ".gz":
                importlib.import_module("isal.igzip").decompress(file.read_bytes())
            elif file.is_file():
                file.read_bytes()
    os._exit(0)
