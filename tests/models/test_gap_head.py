import torch

from neurosym.core.gap import GAP_FEATURES, Gap
from neurosym.models.gaps import GapHead


def test_it_learns_from_cases_with_a_gap_and_leaves_the_others_alone():
    torch.manual_seed(0)
    head, gaps = GapHead(), [None, Gap((), (1.0,) * GAP_FEATURES)]
    decisions = torch.tensor([[0.0, 0.0, 9.0]] * 2)
    assert head(gaps, decisions).argmax(-1).tolist() == [2, 2]
    optimizer = torch.optim.Adam(head.parameters(), 0.05)
    for _ in range(20):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(head(gaps, decisions), torch.tensor([0, 0])).backward()
        optimizer.step()
    corrected = head.eval()(gaps, decisions)
    assert corrected[0].tolist() == decisions[0].tolist()
    assert corrected[1].argmax() == 0
