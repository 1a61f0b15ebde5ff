"""Results as a notebook shows them."""

from partcons.report.page import Experiment, render_html
from partcons.results import Results


def results_html(results: Results) -> str:
    """The verdicts and the table of means, as HTML that takes its style from the notebook."""
    return render_html("notebook.html", experiment=Experiment(results))
