"""Create and seed the databases that the settings name, and print each account's token as JSON."""

import io
import json

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command

if __name__ == "__main__":
    django.setup()
    for alias in settings.DATABASES:
        call_command("migrate", database=alias, run_syncdb=True, verbosity=0)
    call_command("seed", stdout=io.StringIO())
    tokens = apps.get_model("authtoken.Token").objects.values_list("user__username", "key")
    print(json.dumps(dict(tokens)))
