"""Reading files as people, editors and spreadsheets save them."""
