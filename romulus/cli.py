"""The `romulus` command. Help needs neither Django nor a data folder, so it is instant."""

import gc
import os
import sys
from difflib import get_close_matches

HELP = """\
Romulus files job offers under the ROME, and knows when to ask a person.

usage: romulus COMMAND [options]        `romulus COMMAND --help` explains one

Get started
  demo            Load sample offers into a folder of their own, and serve them
  setup           Prepare the database and load the ROME
  serve           Serve the pages and the API

Offers
  categorize      Categorize the offers of a file, storing nothing
  import_offers   Store the offers of a file, then assign or queue each
  export          Write every stored offer and its category to a file
  rules           List, import, export and withdraw the rules that file offers by title

Model
  train           Learn a new model version from the validated offers
  count           Count offers by occupation or domain, with intervals
  evaluate        Measure the ranker and its correctness by cross-validation

Taxonomies
  match           Match one taxonomy onto another
  import_mapping  Add matches that people have made to the case base

People
  add_person      Create an account
  reset_password  Set someone's password

Operations
  status          Check the database, the broker and the workers
  backup          Write the whole database to one file
  restore         Load a backup into SQLite or PostgreSQL

For maintainers
  learn_defaults          Learn the ranker's default weights again
  train_matching_weights  Learn the default matching weights again

Data lives in ROMULUS_HOME, or in DATABASE_URL when that is set.
Django's own commands work too: `romulus help --commands` lists them all."""


def main() -> None:
    try:
        try:
            _dispatch()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted. Python flushes again as it exits, so that must go nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # spares the collection at exit


def _dispatch() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        print(HELP)
    elif sys.argv[1] in ("--version", "version"):
        from importlib.metadata import version

        print(f"romulus {version('romulus')}")
    else:
        run_command(sys.argv[1])


def run_command(name: str) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")
    gc.disable()  # starting up makes many objects and no garbage
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, get_commands
    from django.db import DatabaseError

    from romulus.background.processes import collect_garbage_less_often, limit_numeric_threads
    from romulus.environment import use_demo_folder

    if name == "categorize":
        limit_numeric_threads()
    try:
        if name == "demo":
            use_demo_folder()
        django.setup()
    except (ImproperlyConfigured, ValueError, OSError) as error:
        sys.exit(f"romulus: {error}")
    finally:
        gc.freeze()
        collect_garbage_less_often()
        gc.enable()
    if name != "help" and name not in get_commands():
        guess = "".join(f" Did you mean `{close}`?" for close in get_close_matches(name, get_commands(), n=1))
        sys.exit(f"romulus: there is no command `{name}`.{guess} `romulus --help` lists them.")
    try:
        execute_from_command_line(["romulus", *sys.argv[1:]])
    except DatabaseError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"romulus: the database answered: {' '.join(str(error).split())}")
