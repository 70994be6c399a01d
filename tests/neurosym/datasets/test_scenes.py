from collections import Counter

from neurosym.datasets import scenes


def test_every_scene_loads_and_no_value_is_rare():
    pairs = list(scenes.load())
    assert all(pair.scenario[:2] not in ("T ", "F ", "U ") and pair.statement for pair in pairs)
    counts = Counter(pair.value for pair in pairs)
    assert min(counts[value] for value in (True, False, None)) > len(pairs) / 5
