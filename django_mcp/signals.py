from django.dispatch import Signal

#: Sent once for each tool call, resource read and prompt. docs/auditing.md lists its arguments.
call_finished = Signal()
