from django.urls import path
from rest_framework.routers import DefaultRouter

from testproject.library import views

router = DefaultRouter()
router.register("authors", views.AuthorViewSet)
router.register("books", views.BookViewSet)
router.register("loans", views.LoanViewSet)
router.register("reviews", views.ReviewViewSet)

urlpatterns = [*router.urls, path("stats/", views.stats, name="stats")]
