import pytest

from core.rules.owners import code_owners
from core.rules.rule import Detection, Origin, Rule
from core.rules.scope import Scope, excluded, is_test
from core.tree import Overlay

PATHS = [
    *("a.py", "src/a.py", "src/deep/a.py", "lib/src/b.ts", "src.py", "vendor/x/y.js", "a b/ü.py"),
    *("docs/a1.md", "docs/ab.md", "x/vendor", "a+b(c).py"),
]


@pytest.mark.parametrize(
    "patterns",
    [
        *(["*.py"], ["/a.py"], ["src"], ["src/"], ["/src"], ["src/*.py"], ["src/**"], ["vendor/"]),
        *(["**/src"], ["src/**/a.py"], ["docs/a[0-9].md"], ["docs/a[!0-9].md"], ["a?.md"]),
        *(["*.py", "!a.py"], ["# a.py", ""], ["a b"], ["ü.*"], ["a+b(c).py"], ["*"]),
    ],
)
def test_patterns_mean_what_they_mean_to_git(checkout, patterns):
    checkout.write({".gitignore": "\n".join(patterns)})
    said = checkout.run("git", "check-ignore", "-z", "--stdin", input="\0".join(PATHS)).stdout
    assert [path for path in PATHS if excluded(path, patterns)] == said.split("\0")[:-1]


@pytest.mark.parametrize(
    ("scope", "path", "inside"),
    [
        ({"search_paths": ("./src/",)}, "src/a.py", True),
        ({"search_paths": ("src",)}, "lib/src/a.py", False),
        ({"search_paths": ("src",)}, "src2/a.py", False),
        ({"search_paths": (".",)}, "a.py", True),
        ({"search_paths": ("src\\app",)}, "src/app/a.py", True),
        ({"search_paths": ("packages/*/src",)}, "packages/a/src/b.ts", True),
        ({"search_paths": ("app/[id]",)}, "app/[id]/page.tsx", True),
        ({"file_types": ("*.{ts,tsx}",)}, "a/b.tsx", True),
        ({"file_types": ("py",)}, "a/b.py", True),
        ({"file_types": (".py",)}, "a/b.py", True),
        ({"file_types": ("py",)}, "py/b.ts", False),
        ({"file_types": ("*.js",)}, "chart.js/README", False),
        ({"file_types": ("Makefile",)}, "a/Makefile", True),
        ({"language": "ts"}, "a.tsx", True),
        ({"language": "ts"}, "a.js", False),
        ({"exclusions": ("*.spec.ts",)}, "a/b.spec.ts", False),
        ({}, "docs/reviews/goals/g.json", False),
        ({}, "docs/ADRs/active/0002-a.md", False),
        ({}, "src/decisions/a.py", True),
        ({}, "quadr/a.md", True),
        ({"file_types": ("*.md",)}, "docs/adr/0002-a.md", True),
    ],
)
def test_scopes(scope, path, inside):
    assert (path in Scope(Rule("g", Detection("x", **scope), Origin("", "")))) == inside


def test_tests_are_known_by_name():
    tests = ["tests/a.py", "a_test.go", "a.spec.ts", "src/test/java/A.java", "test_a.py"]
    others = ["latest.py", "contest/a.py", "attestation.ts"]
    assert list(filter(is_test, tests + others)) == tests


@pytest.mark.parametrize(
    ("path", "owners"),
    [("a.py", ["all"]), ("docs/a.md", ["org/docs"]), ("docs/deep/a.md", ["all"]), ("free/a", [])],
)
def test_code_owners(path, owners):
    text = (
        b"\xef\xbb\xbf* @all a@b.example\r\n# docs @no\r\n\r\ndocs/* @org/docs # why\r\n/free/\r\n"
    )
    assert code_owners(Overlay({".github/CODEOWNERS": text}), path) == owners
