"""Lets `python -m kitwright` stand for `kitwright`."""

from kitwright.cli import main

if __name__ == "__main__":
    main()
