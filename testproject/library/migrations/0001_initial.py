import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import testproject.library.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Author",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Full name, as printed on the books.", max_length=100
                    ),
                ),
                (
                    "born",
                    models.SmallIntegerField(blank=True, help_text="Year of birth.", null=True),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Book",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "title",
                    models.CharField(help_text="Title, without the subtitle.", max_length=200),
                ),
                (
                    "genre",
                    models.CharField(
                        choices=[
                            ("adventure", "Adventure"),
                            ("gothic", "Gothic"),
                            ("mystery", "Mystery"),
                            ("novel", "Novel"),
                            ("science_fiction", "Science Fiction"),
                        ],
                        default="novel",
                        help_text="The shelf it stands on.",
                        max_length=20,
                    ),
                ),
                (
                    "year",
                    models.SmallIntegerField(help_text="Year of first publication as a book."),
                ),
                (
                    "copies",
                    models.PositiveSmallIntegerField(
                        default=1, help_text="How many copies the library owns, on loan or not."
                    ),
                ),
                (
                    "cover",
                    models.ImageField(
                        blank=True, help_text="A picture of the cover.", upload_to="covers/"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        help_text="The author's id.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="books",
                        to="library.author",
                    ),
                ),
            ],
            options={
                "ordering": ["title", "id"],
            },
        ),
        migrations.CreateModel(
            name="Loan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "due",
                    models.DateField(
                        default=testproject.library.models.default_due_date,
                        help_text="The last day to return the book.",
                    ),
                ),
                (
                    "returned",
                    models.BooleanField(default=False, help_text="Whether the book is back."),
                ),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="loans",
                        to="library.book",
                    ),
                ),
                (
                    "borrower",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="loans",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["due", "id"],
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "rating",
                    models.PositiveSmallIntegerField(
                        help_text="From 1 (poor) to 5 (excellent).",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                ("text", models.TextField(blank=True, help_text="What other readers should know.")),
                (
                    "book",
                    models.ForeignKey(
                        help_text="The book's id.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="library.book",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
