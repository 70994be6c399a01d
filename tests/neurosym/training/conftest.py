import pytest

RECIPE = """
format = 1
precision = "{precision}"
[model]
backbone = "{backbone}"
adapted_layers = 1
rank = 2
reasoning_width = 16
reasoning_layers = 1
[[stage]]
name = "words"
train = ["entailment", "relevance", "structure"]
steps = 6
batch_size = 2
data = [
    {{ source = "bank", count = 10 }},
    {{ source = "nested", task = "relevance", count = 5 }},
    {{ source = "nested", task = "structure", count = 5 }},
]
[[stage]]
name = "joint"
train = ["entailment", "structure", "reasoner"]
steps = {joint_steps}
batch_size = 2
checkpoint_every = 3
data = [
    {{ source = "cases", path = "cases.jsonl" }},
    {{ source = "formulas", count = 10 }},
]
[[calibration]]
source = "cases"
path = "cases.jsonl"
"""


@pytest.fixture(scope="session")
def tiny_recipe(tiny_nli):
    """The text of a recipe that trains every part, given its `precision` and `joint_steps`."""
    return lambda **settings: RECIPE.format(backbone=tiny_nli.as_posix(), **settings)
