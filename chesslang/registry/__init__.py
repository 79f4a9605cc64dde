"""One object a dialect; finding, detecting and testing them."""
