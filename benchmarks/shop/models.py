from django.db import models


class Product(models.Model):
    name = models.CharField(max_length=100, help_text="As shown in the shop.")
    sku = models.CharField(max_length=20)
    description = models.TextField(blank=True)
    category = models.CharField(max_length=10, choices=[(c, c.title()) for c in ("tool", "toy")])
    price = models.DecimalField(max_digits=8, decimal_places=2)
    stock = models.PositiveIntegerField(default=0)
    weight = models.FloatField(null=True)
    active = models.BooleanField(default=True)
    released = models.DateField(null=True)
    updated = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
