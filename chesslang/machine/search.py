"""The search for the cheapest readings under which a line is legal."""
