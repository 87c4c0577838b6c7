from django_filters import rest_framework as filters

from testproject.library.models import Book


class BookFilter(filters.FilterSet):
    year_from = filters.NumberFilter("year", "gte", help_text="Published in this year or later.")
    year_to = filters.NumberFilter("year", "lte", help_text="Published in this year or earlier.")

    class Meta:
        model = Book
        fields = ["author", "genre"]
