"""Runs the named benchmarks, or all of them, each in a process of its own."""

import pkgutil
import subprocess
import sys

import benchmarks

names = sys.argv[1:] or [
    module.name
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if not module.name.startswith("_") and not module.ispkg
]
failed = []
for name in names:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
