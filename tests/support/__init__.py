"""What the tests share: a wire-level client, and real servers with databases of their own."""
