"""Work that can take longer than a client would wait. `manage.py db_worker` runs it."""

import django

from django_mcp.contrib.tasks import TaskCancelled, is_cancelled, report_status, task_error
from testproject.library.models import Loan
from testproject.library.serializers import LoanSerializer

if django.VERSION >= (6, 0):
    from django.tasks import task
else:
    from django_tasks import task

BATCH = 500


@task(takes_context=True)
def export_loans(context, ids):
    if not ids:
        return task_error("You have no loans to export.", status=404)
    rows = []
    for start in range(0, len(ids), BATCH):
        if is_cancelled(context):
            raise TaskCancelled
        report_status(context, f"Exported {start} of {len(ids)} loans.")
        loans = Loan.objects.filter(pk__in=ids[start : start + BATCH])
        rows += LoanSerializer(loans.select_related("book", "borrower"), many=True).data
    return rows
