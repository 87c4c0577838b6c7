from django.contrib.auth.models import Permission, User
from django.core.management.base import BaseCommand
from django.db import transaction
from rest_framework.authtoken.models import Token

from testproject.library.models import Author, Book, Loan, Review

PASSWORD = "lending-library"

Genre = Book.Genre
CATALOGUE = {
    ("Jane Austen", 1775): [
        ("Sense and Sensibility", 1811, Genre.NOVEL),
        ("Pride and Prejudice", 1813, Genre.NOVEL),
        ("Mansfield Park", 1814, Genre.NOVEL),
    ],
    ("Mary Shelley", 1797): [
        ("Frankenstein", 1818, Genre.GOTHIC),
        ("The Last Man", 1826, Genre.SCIENCE_FICTION),
    ],
    ("Wilkie Collins", 1824): [
        ("The Woman in White", 1860, Genre.MYSTERY),
        ("The Moonstone", 1868, Genre.MYSTERY),
    ],
    ("Emily Brontë", 1818): [("Wuthering Heights", 1847, Genre.GOTHIC)],
    ("Robert Louis Stevenson", 1850): [
        ("Treasure Island", 1883, Genre.ADVENTURE),
        ("Kidnapped", 1886, Genre.ADVENTURE),
    ],
    ("Arthur Conan Doyle", 1859): [
        ("The Sign of the Four", 1890, Genre.MYSTERY),
        ("The Hound of the Baskervilles", 1902, Genre.MYSTERY),
    ],
    ("H. G. Wells", 1866): [
        ("The Time Machine", 1895, Genre.SCIENCE_FICTION),
        ("The Invisible Man", 1897, Genre.SCIENCE_FICTION),
        ("The War of the Worlds", 1898, Genre.SCIENCE_FICTION),
    ],
}


def create_account(username, *, librarian=False):
    """Create a user with an API token. A librarian is staff and can manage every library model."""
    user = User.objects.create_user(username, password=PASSWORD, is_staff=librarian)
    if librarian:
        user.user_permissions.set(Permission.objects.filter(content_type__app_label="library"))
    Token.objects.create(user=user)
    return user


def create_catalogue():
    """Create the authors and their books, and return the books by title."""
    books = {}
    for (name, born), works in CATALOGUE.items():
        author = Author.objects.create(name=name, born=born)
        for title, year, genre in works:
            books[title] = author.books.create(title=title, year=year, genre=genre, copies=2)
    return books


class Command(BaseCommand):
    help = "Fill an empty database with books and the accounts reader, neighbour and librarian."

    @transaction.atomic
    def handle(self, *args, **options):
        if User.objects.exists():
            self.stdout.write("The database already has accounts; nothing was added.")
            return
        books = create_catalogue()
        reader = create_account("reader")
        neighbour = create_account("neighbour")
        create_account("librarian", librarian=True)
        Loan.objects.create(book=books["Frankenstein"], borrower=reader)
        Loan.objects.create(book=books["Treasure Island"], borrower=neighbour)
        Review.objects.create(
            book=books["The Moonstone"], reviewer=neighbour, rating=5, text="A sample review."
        )
        self.stdout.write(f"Added {len(books)} books and {User.objects.count()} accounts.")
