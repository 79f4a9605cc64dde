"""The command line. `main` lists the commands, and `driver` runs the pipeline for them."""
