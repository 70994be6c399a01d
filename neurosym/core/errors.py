"""The errors that users see. Each message names the cause and, where there is one, the remedy."""


class NeurosymError(Exception):
    """The root of every error that neurosym raises on purpose."""


class InputError(NeurosymError):
    """A file, a case or an argument cannot be used."""


class ModelError(NeurosymError):
    """A model cannot be had or is not of the right kind."""


class BudgetError(NeurosymError):
    """The solver ran out of its budget, so there is no answer."""
