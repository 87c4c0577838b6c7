from rest_framework.permissions import SAFE_METHODS, BasePermission


class IsReviewerOrReadOnly(BasePermission):
    message = "Only the reader who wrote a review can change it."

    def has_object_permission(self, request, view, obj):
        return request.method in SAFE_METHODS or obj.reviewer == request.user
