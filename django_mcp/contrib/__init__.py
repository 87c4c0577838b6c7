"""Optional parts. The core never imports them."""
