#!/usr/bin/env python
"""The same as the `romulus` command."""

from romulus.cli import main

if __name__ == "__main__":
    main()
