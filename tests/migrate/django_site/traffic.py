"""Sends requests to one build until its input closes, and ends at the first wrong answer.

After each round it prints the order that it left in the database.
"""

import itertools
import json
import random
import select
import sys

import django
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.test import Client

SKUS = [f"sku-{number}" for number in range(6)]
REGULARS = [f"regular-{number}" for number in range(3)]


def post(url, **data):
    response = Client().post(url, data)
    assert response.status_code == 200, (url, response.status_code)
    return response.json()


def buy(reference, email):
    skus = sorted(random.sample(SKUS, 2))
    pk = post(f"/buy/{reference}", email=email, skus=skus)["id"]
    post(f"/amend/{pk}", sku=skus[0], quantity=5)
    shown = post(f"/show/{reference}")
    assert shown == {"email": email, "units": 6, "skus": skus, "notes": [reference]}, shown
    return [reference, email, skus]


def join(name):
    """The cookie is shared only after the response, as Django saves the session after the view."""
    cookie = Client().post(f"/join/{name}").cookies["sessionid"].value
    assert get_user_model().objects.filter(name=name).update(cookie=cookie) == 1


def come_back(members):
    """Each is still signed in, or else has been signed out for good."""
    for name, cookie in members.values_list("name", "cookie"):
        browser = Client()
        browser.cookies["sessionid"] = cookie
        shown = browser.get("/whoami").json()["name"]
        assert shown == name or (shown == "" and not browser.session.exists(cookie)), (name, shown)


def one_round(name, number):
    """The regulars and the products are shared with the other builds."""
    guest, regular = f"{name}-{number}", random.choice(REGULARS)
    join(guest)
    members = get_user_model().objects.exclude(name="sleeper").exclude(cookie="")
    come_back(members.order_by("-last_login")[:4])
    assert post(f"/sign-up/{guest}", referrer=regular) == {"created": True}
    assert post(f"/visit/{guest}", visits=number) == {"visits": number}
    tags = sorted(random.sample("abcde", 2))
    assert post(f"/label/{random.choice(SKUS)}", tags=tags) == {"tags": tags}
    buy(f"{guest}-cancelled", guest)
    kept = buy(f"{guest}-kept", regular)
    report = post("/report")
    assert regular in report["best"] and not report["strays"] and not report["miscounted"], report
    gone = post(f"/leave/{guest}")
    assert gone == {"store.Customer": 1, "store.Profile": 1, "store.Order": 1, "store.Line": 2,
                    "store.Note": 2}, gone
    return kept


def install():
    call_command("migrate", "contenttypes", verbosity=0)
    call_command("migrate", run_syncdb=True, verbosity=0)
    join("sleeper")
    for sku in SKUS:
        post(f"/label/{sku}", tags=list("abcde"))
    for email in REGULARS:
        post(f"/sign-up/{email}", referrer=REGULARS[0])


if __name__ == "__main__":
    django.setup()
    if "--install" in sys.argv:
        install()
    for count in itertools.count():
        print(json.dumps(one_round(sys.argv[1], count)), flush=True)
        if select.select([sys.stdin], [], [], 0.05)[0]:
            break
    if "--wake" in sys.argv:
        come_back(get_user_model().objects.filter(name="sleeper"))
