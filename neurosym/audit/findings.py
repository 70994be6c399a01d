"""What a record says of the decision that was recorded, and its row of findings.csv."""

from collections.abc import Mapping
from typing import Any

from neurosym.audit.claims import claims_note
from neurosym.report.clauses import deciding, quote

Record = Mapping[str, Any]

# Worst first.
FINDINGS = {
    "contradicted": "The facts settle it otherwise.",
    "unsupported": "A yes or no that the facts do not settle.",
    "review": "Our own answer needs a person to look at it.",
    "error": "A cell or row could not be read.",
    "supported": "The rules give the recorded decision.",
}
_NO_ANSWER = {
    "conflict": "The facts contradict each other or the rules",
    "irrelevant": "The rules do not seem to answer the question",
}


def find(answer: Record, recorded: str | None, review_below: float) -> str:
    if "error" in answer:
        return "error"
    if doubts(answer, review_below):
        return "review"
    if answer["decision"] == recorded:
        return "supported"
    return "unsupported" if answer["decision"] == "inquire" and recorded in ("yes", "no") else "contradicted"


def doubts(answer: Record, review_below: float) -> list[str]:
    """Each reason why a person should look at our answer."""
    found = []
    if reason := _NO_ANSWER.get(answer["decision"]):
        found.append(f"{reason}: {', '.join(answer['conflict'])}." if answer["conflict"] else f"{reason}.")
    if answer["confidence"] < review_below:
        found.append(f"The confidence, {answer['confidence']:g}, is below {review_below:g}.")
    if answer["agree"] is False:
        neural, symbolic = answer["neural"]["decision"], answer["symbolic"]["decision"]
        found.append(
            f"The neural reasoner says {neural} and the solver says {symbolic}."
            if neural != symbolic
            else "The neural reasoner and the solver differ on what is left to check."
        )
    return found


def notes(record: Record) -> list[str]:
    found = [record["error"]] if "error" in record else doubts(record, record["review_below"])
    if record["repeats"]:
        found.append(f"Row {record['repeats']} has the same id.")
    if "error" in record.get("against", ()):
        found.append(f"Under the old rules: {record['against']['error']}")
    return found


def has_turned(record: Record) -> bool:
    old = record.get("against", {}).get("decision")
    return old is not None and "decision" in record and old != record["decision"]


def finding_row(record: Record) -> dict[str, Any]:
    """`row` is first because a byte order mark sticks to the first heading in some readers."""
    old, claims = record.get("against", {}), record.get("claims")
    return {
        "row": record["row"],
        "id": record["id"],
        "finding": record["finding"],
        "recorded_decision": record["recorded_decision"],
        "decision": record.get("decision"),
        "confidence": record.get("confidence"),
        "deciding_clause": "; ".join(map(quote, deciding(record))),
        "missing_facts": "; ".join(condition["id"] for condition in record.get("to_check", ())),
        "note": " ".join(notes(record)),
        "claims": claims and ("right" if claims["right"] else "wrong"),
        "claims_note": claims and " ".join(claims_note(claims)),
        "old_decision": old.get("decision"),
        "old_deciding_clause": "; ".join(map(quote, deciding(old))),
    }
