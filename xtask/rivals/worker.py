"""Times rivals for `cargo xtask bench --rivals`, which also limits every library to one thread.

Each line of input is {"function": "module.function", "arguments": {...}}; each line of output is its seconds.
"""

import importlib
import json
import os
import sys
import warnings


def main() -> None:
    warnings.simplefilter("ignore")
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as answers:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is no answer
        for line in sys.stdin:
            request = json.loads(line)
            module, function = request["function"].split(".")
            seconds = getattr(importlib.import_module(module), function)(**request["arguments"])
            print(float(seconds), file=answers, flush=True)


if __name__ == "__main__":
    main()
