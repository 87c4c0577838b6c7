"""One message on its way to a view, and what passes between that view and the client."""
