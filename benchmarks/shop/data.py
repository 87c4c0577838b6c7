"""The rows and the caller. Run as a module, it makes the database."""

import random
from typing import Any

TOKEN = "0" * 40
ROWS = 1000
WORDS = ("steel", "oak", "folding", "café", "compact", "spare", "garden", "kit", "blue", "heavy")


def product(number: int) -> dict[str, Any]:
    pick = random.Random(number)
    return {
        "name": " ".join(pick.choices(WORDS, k=3)),
        "sku": f"SKU-{number:06}",
        "description": " ".join(pick.choices(WORDS, k=pick.randint(5, 25))),
        "category": pick.choice(["tool", "toy"]),
        "price": f"{pick.uniform(1, 500):.2f}",
        "stock": pick.randint(0, 90),
        "weight": round(pick.uniform(0.1, 20), 2),
        "released": f"2024-{pick.randint(1, 12):02}-15",
    }


def main() -> None:
    import django
    from django.apps import apps
    from django.core.management import call_command

    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    user = apps.get_model("auth.User").objects.create_superuser("buyer")
    apps.get_model("authtoken.Token").objects.create(user=user, key=TOKEN)
    model = apps.get_model("shop.Product")
    model.objects.bulk_create(model(**product(number)) for number in range(10 * ROWS))


if __name__ == "__main__":
    main()
