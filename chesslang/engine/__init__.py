"""Where reading, the machine and writing meet."""
