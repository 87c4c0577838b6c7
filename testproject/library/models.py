from datetime import timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

LOAN_PERIOD = timedelta(weeks=3)


class Author(models.Model):
    name = models.CharField(max_length=100, help_text="Full name, as printed on the books.")
    born = models.SmallIntegerField(null=True, blank=True, help_text="Year of birth.")

    class Meta:
        ordering = ["name", "id"]

    def __str__(self):
        return self.name


class Book(models.Model):
    class Genre(models.TextChoices):
        ADVENTURE = "adventure"
        GOTHIC = "gothic"
        MYSTERY = "mystery"
        NOVEL = "novel"
        SCIENCE_FICTION = "science_fiction"

    title = models.CharField(max_length=200, help_text="Title, without the subtitle.")
    author = models.ForeignKey(
        Author, on_delete=models.PROTECT, related_name="books", help_text="The author's id."
    )
    genre = models.CharField(
        max_length=20, choices=Genre, default=Genre.NOVEL, help_text="The shelf it stands on."
    )
    year = models.SmallIntegerField(help_text="Year of first publication as a book.")
    copies = models.PositiveSmallIntegerField(
        default=1, help_text="How many copies the library owns, on loan or not."
    )
    cover = models.ImageField(upload_to="covers/", blank=True, help_text="A picture of the cover.")

    class Meta:
        ordering = ["title", "id"]

    def __str__(self):
        return self.title


def default_due_date():
    return timezone.localdate() + LOAN_PERIOD


class Loan(models.Model):
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="loans")
    borrower = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="loans"
    )
    due = models.DateField(default=default_due_date, help_text="The last day to return the book.")
    returned = models.BooleanField(default=False, help_text="Whether the book is back.")

    class Meta:
        ordering = ["due", "id"]

    def __str__(self):
        return f"{self.book}, lent to {self.borrower}"


class Review(models.Model):
    book = models.ForeignKey(
        Book, on_delete=models.CASCADE, related_name="reviews", help_text="The book's id."
    )
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="reviews"
    )
    rating = models.PositiveSmallIntegerField(
        validators=[MinValueValidator(1), MaxValueValidator(5)],
        help_text="From 1 (poor) to 5 (excellent).",
    )
    text = models.TextField(blank=True, help_text="What other readers should know.")

    class Meta:
        ordering = ["-id"]

    def __str__(self):
        return f"{self.book}, reviewed by {self.reviewer}"
