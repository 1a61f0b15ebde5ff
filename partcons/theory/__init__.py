"""The claims of the two texts, and the verdicts that a run allows on them."""
