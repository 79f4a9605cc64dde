"""The built-in dialects. This file only lets the folder ship inside the package."""
