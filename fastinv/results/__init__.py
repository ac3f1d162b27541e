"""What a result is: its stages, columns and metrics, its rows, and the store that keeps them."""
