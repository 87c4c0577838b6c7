from django.contrib import admin

from testproject.library.models import Author, Book, Loan, Review

admin.site.register([Author, Book, Loan, Review])
