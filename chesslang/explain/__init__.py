"""Puts the problems that the parser and the interpreter have found into words, and prints them."""
