- id: chesslang-check
  name: chesslang check
  description: Check the syntax and legality of chess games and positions.
  entry: chesslang check
  language: python
  files: (?i)\.(pgn|epd|fen)$
