"""One pass over the input that feeds a product, here or in parallel."""
