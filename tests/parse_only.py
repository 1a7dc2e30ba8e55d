"""Take `python -m` commands as JSON on standard input, and run each until it has parsed its arguments."""

import argparse
import json
import runpy
import sys

parse_args = argparse.ArgumentParser.parse_args


class ParsedError(Exception):
    pass


def parse_and_stop(*args, **keywords):
    parse_args(*args, **keywords)
    raise ParsedError


if __name__ == "__main__":
    argparse.ArgumentParser.parse_args = parse_and_stop
    for module, *arguments in json.load(sys.stdin):
        sys.argv = [module, *arguments]
        try:
            runpy.run_module(module, run_name="__main__")
        except ParsedError:
            continue
        except SystemExit as stop:
            if not stop.code:  # --help
                continue
        sys.exit(f"python -m {module} {' '.join(arguments)} did not parse")
