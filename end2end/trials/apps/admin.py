"""A Django project that is nothing but the admin panel. `seed` and `changes` are for the trials."""
import json
import sys

import django
from django.conf import settings
from django.core.management import call_command, execute_from_command_line

settings.configure(
    DEBUG=True, SECRET_KEY="trial", ROOT_URLCONF=__name__, STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}},
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    INSTALLED_APPS=[f"django.contrib.{app}" for app in "admin auth contenttypes sessions messages staticfiles".split()],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]}}],
)
django.setup()

from django.contrib import admin  # noqa: E402
from django.contrib.auth.models import Group, User  # noqa: E402
from django.urls import path  # noqa: E402

urlpatterns = [path("admin/", admin.site.urls)]
NAMES = ["billing", "depot", "depot-north", "reception", "support"]
GROUPS = ["Auditors", "Editors"]

if sys.argv[1] == "seed":
    call_command("migrate", verbosity=0)
    User.objects.create_superuser("admin", password="trial-pass-2031")
    for name in NAMES:
        User.objects.create_user(name)
    for name in GROUPS:
        Group.objects.create(name=name)
elif sys.argv[1] == "changes":
    users = {user.username: user for user in User.objects.exclude(username="admin")}
    print(json.dumps(
        [["deleted", name] for name in NAMES if name not in users]
        + [[name, user.email, user.is_staff, [group.name for group in user.groups.all()]]
           for name, user in users.items() if user.email or user.is_staff or user.groups.exists()]
        + [[group.name, [right.codename for right in group.permissions.all()]] for group in Group.objects.exclude(name__in=GROUPS)]
    ))
else:
    execute_from_command_line(sys.argv)
