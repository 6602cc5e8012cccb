"""Every limit on input, stated once. docs/limits.md lists them for users."""

FORMULA_CHARACTERS = 4000
FORMULA_NESTING = 100
FORMULA_CONSTANTS = 16
RULE_STATES = 8
RULE_LOOK_AHEADS = 4
STEPS = 100_000
RUNNERS = 24
REPEATS = 100
DATA_ROWS = 100_000
LABEL_CHARACTERS = 80
RECORDED_POINTS = 5_000_000  # steps x runners x repeats
WORK = 100_000_000_000  # tape instructions for one scenario
COORDINATE = 1e100
FILE_BYTES = 16 * 2**20
LINK_CHARACTERS = 6000  # proxies refuse request lines past 8 kB
MESSAGE_CHARACTERS = 2**19
MESSAGES_PER_SECOND = 200
MAP_SIDE = 2048  # cells along one axis
MAP_CELLS = 2**22  # over all runners
TUNING_TRIALS = 100_000  # settings tried for one runner
SWEEP_STEPS = 60_000_000  # this and the next bound a sweep in which no run ever escapes
SWEEP_WORK = 6_000_000_000
DECK_SCENES = 100
CAPTION_CHARACTERS = 300
EXPLANATION_CHARACTERS = 500
