from rest_framework import serializers

from testproject.library.models import Author, Book, Loan, Review


class AuthorSerializer(serializers.ModelSerializer):
    class Meta:
        model = Author
        fields = ["id", "name", "born"]


class BookSerializer(serializers.ModelSerializer):
    author_name = serializers.CharField(source="author.name", read_only=True)

    class Meta:
        model = Book
        fields = ["id", "title", "author", "author_name", "genre", "year", "copies", "cover"]
        read_only_fields = ["cover"]


class CoverSerializer(serializers.ModelSerializer):
    class Meta:
        model = Book
        fields = ["cover"]
        extra_kwargs = {"cover": {"required": True}}


class LoanSerializer(serializers.ModelSerializer):
    title = serializers.CharField(source="book.title", read_only=True)
    borrower = serializers.CharField(source="borrower.username", read_only=True)

    class Meta:
        model = Loan
        fields = ["id", "book", "title", "borrower", "due", "returned"]


class ReviewSerializer(serializers.ModelSerializer):
    reviewer = serializers.CharField(source="reviewer.username", read_only=True)

    class Meta:
        model = Review
        fields = ["id", "book", "reviewer", "rating", "text"]


class StatsSerializer(serializers.Serializer):
    authors = serializers.IntegerField()
    books = serializers.IntegerField()
    on_loan = serializers.IntegerField()
