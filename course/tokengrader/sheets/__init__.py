"""CSV files, and the numbers in them, as spreadsheets save them."""
