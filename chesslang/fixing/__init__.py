"""What the `fix` command does with text: it finds repairs, decides on them and applies them.

`fix_visitor` hands each damaged game to a `Fixer`, which edits a `Draft` of its text. The modules
named `*_fixes` each propose one kind of `Fix`. Those for moves come from `chesslang.repair`.
`questions` asks the user about unsure fixes, `report` makes the diagnostics, and `diff` the patch.
"""
