"""The user's table: its columns, their values, and rows built from them."""
