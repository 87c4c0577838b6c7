# docs/conformance.md gives the reasons. The run also fails if one of these starts to pass.
server:
  # The server would have to send a request, and match it with a later POST.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  # A subscription needs a session and its GET stream.
  - resources-subscribe
  - resources-unsubscribe
  # Logging is deprecated, and its level is kept by session.
  - logging-set-level
  - tools-call-with-logging
  # No failure, but a warning that there is no session id, which a baseline has to list.
  - server-sse-multiple-streams:server-sse-multiple-streams-session
