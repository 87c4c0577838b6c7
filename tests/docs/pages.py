"""Running a page's own code blocks, with the names that the pages leave to the reader."""

import re
import textwrap

import pytest
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.shortcuts import get_object_or_404
from django.urls import include, path
from rest_framework import serializers, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.response import Response

import django_mcp
from django_mcp.test import MCPClient, MCPError
from testproject.library.models import Book
from testproject.library.serializers import BookSerializer
from tests.support.processes import ROOT


class ModelViewSet(viewsets.ModelViewSet):
    queryset = Book.objects.all()
    serializer_class = BookSerializer


GIVEN = {
    "Book": Book,
    "MCPClient": MCPClient,
    "MCPError": MCPError,
    "ModelViewSet": ModelViewSet,
    "Response": Response,
    "action": action,
    "api_view": api_view,
    "describe_resource": django_mcp.describe_resource,
    "describe_route": django_mcp.describe_route,
    "get_context": django_mcp.get_context,
    "get_object_or_404": get_object_or_404,
    "include": include,
    "path": path,
    "post_delete": post_delete,
    "post_save": post_save,
    "pytest": pytest,
    "receiver": receiver,
    "serializers": serializers,
}


def run(page, text, *, inside=None, **names):
    """Run the one Python block of a page that holds this text, and return what it defines.

    `inside` is the first line of the class or function that a fragment belongs in.
    """
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    [block] = [block for block in blocks if text in block]
    if inside:
        block = f"{inside}\n{textwrap.indent(block, '    ')}"
    namespace = {"__name__": __name__, **GIVEN, **names}
    exec(compile(block, page, "exec"), namespace)
    return namespace
