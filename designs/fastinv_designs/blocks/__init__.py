"""Hardware blocks that several families share."""
