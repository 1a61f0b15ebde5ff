"""How large a spec may be. Each limit is checked before the work that it bounds."""

MAX_BYTES = 250_000
MAX_NESTING = 32  # lists and mappings within one another
MAX_VALUES = 50_000  # with every alias expanded
MAX_ENTRIES = 1000  # distributions, schemes or metrics, with every sweep expanded
MAX_SIZES = 1000
MAX_CASES = 50_000  # distributions × schemes × sizes
MAX_REPLICATIONS = 10**7
MAX_NAME_BYTES = 120
