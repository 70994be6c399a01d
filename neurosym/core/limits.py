"""Input past these sizes is refused, never truncated."""

MAX_TEXT_BYTES = 5_000_000
MAX_DEPTH = 100
# A definition is printed at each use, so a small file can describe a huge tree.
MAX_TREE_NODES = 100_000
# Each condition is read against each window of a scenario, so time grows with its length.
MAX_SCENARIO_CHARACTERS = 100_000
MAX_QUESTION_CHARACTERS = 1_000
MAX_TURNS = 200
# A longer sentence is kept whole, with a warning: splitting it would take quadratic time.
MAX_SENTENCE_WORDS = 400
# PDF and Word files hold pictures and fonts beside their text.
MAX_FILE_BYTES = 100_000_000
# What the compressed text and markup of one such file may unpack to.
MAX_UNPACKED_BYTES = 100_000_000
MAX_PAGES = 2_000
