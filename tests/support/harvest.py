"""What the tests of the harvest's sources share."""

from support import Checkout


def harvested(repo: Checkout, *sources: str) -> list[dict]:
    repo.roco("harvest", "--limit", "100", *(f"--source={each}" for each in sources))
    return repo.json("inbox")["data"]


def anchors(candidate: dict) -> list[str]:
    return [each["path"] for each in candidate["paths"]]


def anchored(candidates: list[dict]) -> dict[str, list[str]]:
    return {each["statement"]: anchors(each) for each in candidates}
