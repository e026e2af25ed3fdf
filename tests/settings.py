"""The product's settings, in a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["ROMULUS_HOME"] = tempfile.mkdtemp(prefix="romulus-tests-")
atexit.register(shutil.rmtree, os.environ["ROMULUS_HOME"], ignore_errors=True)
os.environ["ROME_URL"] = "file:///tests/never/call/the/real/address"
os.environ["SECRET_KEY"] = "fixed-for-tests-since-it-seeds-the-draws-of-audits-and-decoys"
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in the tests' thread
# Only a variable meant for tests picks the database, so that they never touch a real installation.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ.pop("REDIS_URL", None)

from romulus.settings import *  # noqa: F403
from romulus.settings import DATABASES, ROMULUS_HOME

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(ROMULUS_HOME / "test.sqlite3")}  # a file, so that threads can share it
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RUN_TASKS_INLINE = True
WHITENOISE_AUTOREFRESH = True  # or each test client would index every static file
