from neurosym.core.case import Case, Example, Turn
from neurosym.datasets.recombine import recombine
from neurosym.datasets.sharc import Branch, Tree


def test_a_scenario_stands_at_each_node_that_its_evidence_leads_to():
    tree = Tree(
        "t", "rules", "Can I?", Branch("Old?", Branch("Poor?", Branch("Ill?", True, False), False), False), {}
    )
    example = Example(
        Case("rules", "Can I?", "I am poor.", id="a"), "inquire", evidence=(Turn("Poor?", "Yes"),)
    )
    made = recombine([example, example], [tree])
    assert [([(t.question, t.answer) for t in e.case.history], e.decision, e.follow_up) for e in made] == [
        ([("Old?", "Yes")], "inquire", "Ill?"),
        ([("Old?", "Yes"), ("Ill?", "Yes")], "yes", None),
        ([("Old?", "Yes"), ("Ill?", "No")], "no", None),
    ]
    assert {e.case.scenario for e in made} == {"I am poor."}
