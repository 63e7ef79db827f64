"""The command line: python -m xotwist run | info | bytes."""

import sys

if __name__ == "__main__":
    # `run` takes Python's own arguments, and imports as little as it can before the program does.
    if sys.argv[1:2] == ["run"]:
        from ._command_line.run import main
    else:
        from ._command_line.commands import main
    main()
