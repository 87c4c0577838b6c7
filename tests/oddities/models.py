"""Models with the kinds of field that are hard to carry in an argument or a form."""

from django.db import models


class Label(models.Model):
    name = models.CharField(max_length=20)

    class Meta:
        ordering = ["id"]


class Paper(models.Model):
    code = models.SlugField(unique=True)
    title = models.CharField(max_length=50)
    scan = models.FileField(upload_to="scans/", blank=True)
    is_public = models.BooleanField(default=True)
    is_checked = models.BooleanField(null=True, default=True)
    labels = models.ManyToManyField(Label, blank=True)
    extras = models.JSONField(default=dict, blank=True)
    due = models.DateField(null=True, blank=True)
    pages = models.IntegerField(default=1)
    staff_note = models.CharField(max_length=50, blank=True)
    is_featured = models.BooleanField(default=False)

    class Meta:
        ordering = ["code"]
