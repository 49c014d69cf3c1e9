"""Any table of timings: long, wide, stacked or a matrix; from text, a workbook, HTML or JSON.

| Step | Modules |
|---|---|
| Leave out what a board's console adds | `console` |
| Split into cells | `delimited`, `spans`, `extents`, `grid` |
| Find headers and bodies | `layout` |
| Give each column a role | `headings`, `columns`, `roles` |
| Name each row's series | `series`, `body` |
| Read the numbers | `decimals`, `digits`, `figures`, `doubts` |
| Join these into rows of the schema | `assembly`, `preamble` |
"""
