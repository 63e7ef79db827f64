"""The command line: xotwist run | compare | info | bytes."""

import sys


def main() -> None:
    # Python put the current folder first, whose modules must not hide those that we import.
    if not sys.flags.safe_path:
        sys.path.append(sys.path.pop(0))
    # `run` takes Python's own arguments, and imports as little as it can before the program does.
    if sys.argv[1:2] == ["run"]:
        from ._command_line.run import main
    elif sys.argv[1:2] == ["compare"]:
        from ._command_line.compare import main
    else:
        from ._command_line.commands import main
    main()


if __name__ == "__main__":
    main()
