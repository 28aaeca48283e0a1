"""The real settings, kept away from a developer's own data."""

import atexit
import os
import shutil
import tempfile
import uuid

os.environ["KINGDOM_DATA_DIR"] = tempfile.mkdtemp(prefix="kingdom-tests-")
os.environ["KINGDOM_REDIS_PREFIX"] = f"test-{uuid.uuid4().hex}:"
atexit.register(shutil.rmtree, os.environ["KINGDOM_DATA_DIR"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client would list every static file as it starts.
WHITENOISE_AUTOREFRESH = True
