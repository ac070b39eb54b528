"""How much a survey may hold. Each limit is checked before the memory it guards is taken."""

MAX_ROWS = 5_000_000
MAX_TOTAL_ROWS = 2 * MAX_ROWS  # a person has a row in each of two joined files
MAX_BYTES = 500_000_000  # all files together, and what they unpack to
MAX_TABLES = 200  # files in a ZIP, or sheets in a workbook
MAX_COLUMNS = 16_384  # as in Excel
MAX_SHEET_CELLS = 20_000_000  # the rectangle around a sheet's values, which is loaded whole

# Surveys pack to between a third and a thirtieth of their size.
MAX_EXPANSION = 100
HARMLESS_BYTES = 20_000_000

HEADER_SEARCH_ROWS = 100
