- id: chesslang-check
  name: chesslang check
  description: Check the syntax and legality of chess games and positions.
  entry: chesslang check
  language: python
  # One call for all files: chesslang spreads a large input over the cores itself.
  require_serial: true
  files: (?i)\.(pgn|epd|fen)$
