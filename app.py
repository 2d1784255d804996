"""Start the dashboard and its workers: python app.py [--port N] [--host ADDRESS] [--data-dir FOLDER]"""

import sys

from dsl_core.cli import main

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))
