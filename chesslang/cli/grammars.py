"""The commands for those who write a grammar."""

import typer

app = typer.Typer(help="Start and test a grammar of your own.", no_args_is_help=True)
