#!/usr/bin/env python
"""Django's command line. Installed, it is called `kingdom`."""

from config.cli import main

if __name__ == "__main__":
    main()
