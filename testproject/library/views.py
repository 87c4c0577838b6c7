"""An ordinary DRF API. Only `describe_route` and `TaskResponse` here are about MCP."""

from django.db import transaction
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.exceptions import ValidationError
from rest_framework.filters import OrderingFilter, SearchFilter
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import DjangoModelPermissions, IsAuthenticated
from rest_framework.response import Response
from rest_framework.throttling import ScopedRateThrottle

from django_mcp import describe_route
from django_mcp.contrib.tasks import TaskResponse
from testproject.library import serializers, tasks
from testproject.library.filters import BookFilter
from testproject.library.models import Author, Book, Loan, Review
from testproject.library.permissions import IsReviewerOrReadOnly


# Agents can look authors up and add them. The other actions stay in the REST API alone.
@describe_route(prefix="author", actions=["list", "retrieve", "create"])
class AuthorViewSet(viewsets.ModelViewSet):
    """The authors in the catalogue."""

    queryset = Author.objects.all()
    serializer_class = serializers.AuthorSerializer
    permission_classes = [DjangoModelPermissions]
    filter_backends = [SearchFilter]
    search_fields = ["name"]

    def perform_destroy(self, instance):
        if instance.books.exists():
            raise ValidationError("Remove this author's books first.")
        instance.delete()


@describe_route(prefix="book")
class BookViewSet(viewsets.ModelViewSet):
    """The books in the catalogue."""

    queryset = Book.objects.select_related("author")
    serializer_class = serializers.BookSerializer
    permission_classes = [DjangoModelPermissions]
    filter_backends = [DjangoFilterBackend, SearchFilter, OrderingFilter]
    filterset_class = BookFilter
    search_fields = ["title", "author__name"]
    ordering_fields = ["title", "year"]
    throttle_scope = None

    @describe_route(destructive=False)
    @extend_schema(request=None, responses={201: serializers.LoanSerializer})
    @action(
        detail=True,
        methods=["post"],
        permission_classes=[IsAuthenticated],
        throttle_classes=[ScopedRateThrottle],
        throttle_scope="borrow",
    )
    def borrow(self, request, pk):
        """Borrow a copy of a book for three weeks."""
        with transaction.atomic():
            # The lock keeps two readers from both taking the last copy.
            book = Book.objects.select_for_update().get(pk=self.get_object().pk)
            if book.loans.filter(returned=False).count() >= book.copies:
                raise ValidationError("Every copy of this book is on loan.")
            loan = book.loans.create(borrower=request.user)
        return Response(serializers.LoanSerializer(loan).data, status=status.HTTP_201_CREATED)

    @describe_route(name="upload_cover")
    @action(
        detail=True,
        methods=["put"],
        serializer_class=serializers.CoverSerializer,
        parser_classes=[MultiPartParser],
    )
    def cover(self, request, pk):
        """Set or replace the picture of a book's cover."""
        return self.update(request, pk)


@describe_route(prefix="loan")
class LoanViewSet(viewsets.ReadOnlyModelViewSet):
    """Your loans, past and present. Librarians see everyone's."""

    queryset = Loan.objects.select_related("book", "borrower")
    serializer_class = serializers.LoanSerializer
    filter_backends = [DjangoFilterBackend]
    filterset_fields = ["book", "returned"]

    def get_queryset(self):
        loans = super().get_queryset()
        if self.request.user.has_perm("library.view_loan"):
            return loans
        return loans.filter(borrower=self.request.user.pk)

    @describe_route(name="return", destructive=False, idempotent=True)
    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="return")
    def give_back(self, request, pk):
        """Return a borrowed book."""
        loan = self.get_object()
        loan.returned = True
        loan.save(update_fields=["returned"])
        return Response(self.get_serializer(loan).data)

    @describe_route(destructive=False)
    @extend_schema(request=None, responses={202: dict})
    @action(detail=False, methods=["post"])
    def export(self, request):
        """Export all the loans that you can see, in the background."""
        # The view decides what this caller may have. The task gets ids, and no credentials.
        ids = list(self.get_queryset().values_list("pk", flat=True))
        return TaskResponse(tasks.export_loans.enqueue(ids))


@describe_route(prefix="review")
class ReviewViewSet(viewsets.ModelViewSet):
    """Readers' reviews of books. Everyone can read them, and you can change your own."""

    queryset = Review.objects.select_related("reviewer")
    serializer_class = serializers.ReviewSerializer
    permission_classes = [IsAuthenticated, IsReviewerOrReadOnly]
    filter_backends = [DjangoFilterBackend]
    filterset_fields = ["book", "rating"]

    def perform_create(self, serializer):
        serializer.save(reviewer=self.request.user)


# A view documented for drf-spectacular is a tool already, named after its path: get_api_stats.
@extend_schema(summary="Count authors, books and loans", responses=serializers.StatsSerializer)
@api_view(["GET"])
def stats(request):
    return Response(
        {
            "authors": Author.objects.count(),
            "books": Book.objects.count(),
            "on_loan": Loan.objects.filter(returned=False).count(),
        }
    )
