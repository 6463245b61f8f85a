"""Who owns a file, by the repository's CODEOWNERS."""

from core.facts import Facts
from core.rules.scope import excluded
from core.tree import Tree

CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
MAX_CODEOWNERS_BYTES = 3_000_000


def code_owners(tree: Tree, path: str) -> list[str]:
    """Logins, and teams as `organisation/slug`. The last line that matches decides."""
    files = (tree.read(name, MAX_CODEOWNERS_BYTES) for name in CODEOWNERS)
    content = next((file for file in files if file is not None), b"")
    for line in reversed(content.decode("utf-8-sig", "replace").splitlines()):
        pattern, *owners = line.replace("\\ ", "?").partition(" #")[0].split() or ["#"]
        # Unlike in `.gitignore`, `docs/*` stops at that folder, and brackets are no ranges.
        too_deep = pattern.endswith("/*") and excluded(path.rpartition("/")[0], [pattern])
        if not too_deep and excluded(path, [pattern.replace("[", r"\[").replace("{", r"\{")]):
            return [owner[1:] for owner in owners if owner.startswith("@")]
    return []


def is_among(facts: Facts, login: str, owners: list[str]) -> bool:
    return any(
        facts.in_team(login, owner) if "/" in owner else owner.lower() == login.lower()
        for owner in owners
    )
