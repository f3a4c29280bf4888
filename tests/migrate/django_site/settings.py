"""One code base, deployed as two builds: KEYS is `integer` or `uuid`."""

import json
import os

KEYS = os.environ["KEYS"]
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "CONN_MAX_AGE": None,
                         "ATOMIC_REQUESTS": True, **json.loads(os.environ["DATABASE"])}}
if KEYS == "uuid":
    DATABASES["default"]["OPTIONS"] = {"options": "-c search_path=idmill_next,public"}

INSTALLED_APPS = ["django.contrib.contenttypes", "store"]
INSTALLED_APPS += ["idmill.django.KeyMigration"]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
ROOT_URLCONF = "store.views"
ALLOWED_HOSTS = ["testserver"]
SECRET_KEY = "only for tests"
