import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.config import Config
from core.errors import Invalid
from core.rules.detect import detector
from core.rules.measure import measure
from core.rules.rule import Detection, Exceptions, Origin, Rule
from core.rules.scope import LANGUAGES
from core.rules.source import Source
from core.tree import Overlay


def count(detection, files, **rule):
    tree = Overlay({path: t.encode() if isinstance(t, str) else t for path, t in files.items()})
    return measure([Rule("PR1-G1-old", detection, Origin("", ""), **rule)], tree, Config())[0]


def syntax(pattern, language="python", **more):
    return Detection(pattern, "ast-grep", language, **more)


CALL = "old($A)"
SAMPLES = {
    "python": (CALL, "old(1)\nnew(1)\n"),
    "javascript": (CALL, "old(1); s = 'old(1)'"),
    "typescript": (CALL, "const a = <T>old(1);"),
    "tsx": (CALL, "const a = <b c={old(1)} />;"),
    "java": (CALL, "class A { void f() { old(1); } }"),
    "go": ("pkg.Old($A)", "package a\nfunc f() { pkg.Old(x) }"),
    "rust": (CALL, "fn f() { old(1); }"),
    "ruby": (CALL, "old(1)"),
    "c": (CALL, "void f() { old(x); }"),
    "cpp": (CALL, "void f() { old(x); }"),
    "csharp": (CALL, "class A { void F() { old(1); } }"),
    "kotlin": (CALL, "fun f() { old(1) }"),
    "swift": (CALL, "old(1)"),
    "scala": (CALL, "object A { old(1) }"),
    "php": (CALL, "<?php old(1);"),
    "dart": (CALL, "void f() { old(1); }"),
    "elixir": (CALL, "old(1)"),
    "haskell": ("old $A", "f = old 1"),
    "lua": (CALL, "old(1)"),
    "solidity": (CALL, "contract A { function f() public { old(1); } }"),
    "zig": (CALL, "fn f() void { old(1); }"),
    "bash": ("old $A", "old 1"),
    "nix": ("old $A", "{ a = old 1; }"),
    "hcl": ("a = old($A)", "a = old(1)\n"),
    "css": ("color: $A;", "a { color: red; }"),
    "html": ("<font>$$$A</font>", "<p><font>a</font></p>"),
    "json": ('{"old": $A}', '[{"old": 1}]'),
    "yaml": ("old: $A", "old: 1\nnew: 2\n"),
    "markdown": ("# Old\n", "# Old\n"),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_syntax_detectors(language):
    pattern, code = SAMPLES[language]
    found = count(syntax(pattern, language), {f"a.{LANGUAGES[language].split()[0]}": code})
    assert (found.count, found.error) == (1, None)


def test_the_grammar_is_chosen_per_file():
    files = {"a.ts": SAMPLES["typescript"][1], "b.tsx": SAMPLES["tsx"][1], "c.py": "old(1)"}
    assert count(syntax(CALL, "TypeScript"), files).count == 2
    assert count(syntax(CALL, None), files).count == 3


def test_a_rule_object_and_constraints_narrow_a_pattern():
    files = {"a.py": "old(1)\nold(x)\ndef f():\n    old(2)\n    old(y)\n"}
    inside = {"inside": {"kind": "function_definition", "stopBy": "end"}}
    found = count(syntax(CALL, rule=inside, constraints={"A": {"kind": "integer"}}), files)
    assert [one.line for one in found.instances] == [4]
    assert count(syntax("", rule={"kind": "identifier", "regex": "^[xy]$"}), files).count == 2


@pytest.mark.parametrize(
    ("detection", "cause"),
    [
        (Detection("old("), "not a regular expression"),
        (Detection("(?<=a)b"), "lookaround"),
        (Detection("old($$$ARGS)"), "`$$$ARGS` never matches"),
        (Detection("$_GET"), "backslash"),
        (Detection("a*"), "empty string"),
        (Detection("old", example="new"), "its own example"),
        (Detection("old", rule={"kind": "call"}), "ast-grep"),
        (Detection("old", search_paths=("gone",)), "No file is in its scope"),
        (Detection("old", exclusions=("[z-a]",)), "not a path pattern"),
        (Detection("a" * 30_000), "Shorten"),
        (syntax("old("), "not whole python code"),
        (syntax("old(", None), "not whole code"),
        (syntax("a ==== b c"), "would find nothing"),
        (syntax("a\nb"), "Multiple AST nodes"),
        (syntax(CALL, "pyton"), "Did you mean `python`"),
        (syntax(CALL, "go"), "No file is in its scope"),
        (syntax(CALL, example="old(1, 2)"), "its own example"),
        (syntax("", rule={"kind": "nope"}), "invalid"),
        (syntax("", rule={"all": 3}), "ast-grep refuses"),
    ],
)
def test_what_cannot_be_counted_is_an_error_that_names_the_rule(detection, cause):
    found = count(detection, {"a.py": "old(1)"})
    assert found.count is None
    assert "PR1-G1-old" in found.error.plain
    assert cause in found.error.plain


@pytest.mark.parametrize("detection", [Detection(r"^old\((?P<A>.*)\)$"), syntax(CALL)])
@pytest.mark.parametrize(
    "content",
    [
        b"old(a)\n# \xe2\x82\xac\xf0\x9f\x98\x80\nold(b)\n",
        b"\xef\xbb\xbfold(a)\r\n# c\r\nold(b)\r\n",
        b"old(a)\n# caf\xe9\nold(b)",
        b"old(a)\n# \x0c \xe2\x80\xa8\nold(b)",
    ],
)
def test_a_file_is_read_however_it_was_saved(detection, content):
    source = Source("a.py", content)
    matches = detector(detection).find(source)
    assert [(m.line, source.text[m.start : m.end]) for m in matches] == [
        (1, "old(a)"),
        (3, "old(b)"),
    ]
    assert source.text.encode("utf-8", "surrogateescape") == content


@pytest.mark.parametrize(
    ("pattern", "found"),
    [(r"def \w+\(", 3), (r"def [\w.]+\(", 3), (r"def \W", 0), (r"def [^\w]", 0), (r"\\w", 1)],
)
def test_a_word_may_be_in_any_alphabet(pattern, found):
    files = {"a.py": "def größe(): pass\ndef 名前(): pass\ndef size(): r'\\w'\n"}
    assert count(Detection(pattern), files).count == found


def test_a_regex_stays_on_one_line_unless_it_says_otherwise():
    files = {"a.txt": "old(\n)"}
    assert count(Detection(r"old\(\s*\)"), files).count == 0
    assert count(Detection(r"old\(\n\)"), files).count == 1


@pytest.mark.parametrize("pattern", [r"\$a", "[$a]a", r"a$|b", r"\Q$a\E", "[[:digit:]$a]a"])
def test_a_dollar_that_can_match_is_accepted(pattern):
    assert count(Detection(pattern), {"a.php": "$a"}).count == 1


def test_binary_files_are_skipped_but_a_nul_hides_no_source():
    assert count(Detection("old"), {"a.png": b"\0old", "b.py": b"#\0\nold"}).count == 1


@pytest.mark.parametrize(
    ("exceptions", "left"),
    [
        (Exceptions(), 6),
        (Exceptions(in_tests=True), 5),
        (Exceptions(in_mocks=True), 5),
        (Exceptions(in_comments=True), 4),
        (Exceptions(patterns=("reset()",)), 5),
    ],
)
def test_exceptions(exceptions, left):
    files = {
        "a.py": "a = '#'; old()\n# old()\nold(); reset()\n",
        "q.sql": "-- old()",
        "tests/a.py": "old()",
        "a.mock.ts": "old()",
    }
    assert count(Detection(r"old\("), files, exceptions=exceptions).count == left


def test_an_ignore_comment_beside_an_instance_covers_no_other_line():
    files = {"a.py": "x = [\n    old(1),\n] + old(2)  # acis-ignore: PR1-G1-old it is safe\n"}
    assert count(syntax(CALL), files).count == 1


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("old(1)  # acis-ignore: PR1-G1-old it is safe", 0),
        ("old(1)  # acis-ignore: pr1-g1 -- it is safe", 0),
        ("x = f(\n    old(1),\n    g(\n    ),\n)  # acis-ignore: PR1-G1-old it is safe", 0),
        ("old(1)\nx = f(\n    2\n)  # acis-ignore: PR1-G1-old it is safe", 1),
        ("old(1)  # acis-ignore: PR1-G1-old", 1),
        ("old(1)  # acis-ignore: PR1-G2 it is safe", 1),
        ("old('acis-ignore: PR1-G1-old it is safe')", 1),
    ],
)
def test_an_ignore_comment_needs_the_rule_and_a_reason(line, left):
    files = {"a.py": f"{line}\nx = 1\n"}
    assert count(syntax(CALL), files).count == left
    assert count(syntax(CALL), files, ignorable=False).count == 1


def unnarrowed(detection, files):
    return sum(len(detector(detection).find(Source(*file))) for file in files.items())


REGEX_PIECES = [
    *("a", "b", "ab", "ba", "A", ".", "|", "?", "*", "+", "(", ")", "(?:", "(?i)", "(?i:", " "),
    *("[ab]", "[^a]", "[]a]", "[[:alpha:]]", "{2}", "{0,1}", "{", "}", "^", "$", "(?s)", "é"),
    *(r"\b", r"\.", r"\x61", r"\x{61}", r"\141", r"\Qa|\E", r"\pL", r"\n", r"\(", r"\|", "(?P<n>"),
]


@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from(REGEX_PIECES), min_size=1, max_size=6).map("".join),
    st.lists(st.text("abAB.|({}é \n", max_size=6), min_size=8, max_size=8),
)
def test_narrowing_never_changes_a_regex_count(pattern, texts):
    files = {f"{n}.txt": text for n, text in enumerate([*texts, "a", "b", "A", "ab", "ba", "aa"])}
    try:
        expected = unnarrowed(Detection(pattern), files)
    except Invalid:
        expected = None
    assert count(Detection(pattern), files).count == expected


STATEMENTS = [
    *("a.b(1)", "a . b (1)", "(a\n.b(c))", "b()", "b(a, c)", "x = a.b", "not a", "a is not None"),
    *("b('a b')", "b(k=1)", "é(1)", "a == 1", "# b()", "b(  # c\n)"),
]
PATTERNS = [
    *("a.b($A)", "$A.b", "b($$$A)", "b($$$, c)", "not $A", "$A is not None", "b('a b')", "é($A)"),
    *("$F(k=$V)", "$A == $B", "b()"),
]
RULES = [{}, {"not": {"regex": "c"}}, {"any": [{"regex": "a"}, {"has": {"kind": "argument_list"}}]}]


@settings(max_examples=150)
@given(
    st.sampled_from(PATTERNS),
    st.sampled_from(RULES),
    st.lists(st.lists(st.sampled_from(STATEMENTS), max_size=3).map("\n".join), min_size=6),
)
def test_narrowing_never_changes_a_syntax_count(pattern, rule, texts):
    files = {f"{n}.py": text for n, text in enumerate(texts)}
    detection = syntax(pattern, rule=rule)
    assert count(detection, files).count == unnarrowed(detection, files)


def test_keywords_of_any_case_are_not_narrowed_away():
    assert count(syntax("echo $A;", "php"), {"a.php": "<?php ECHO $a;"}).count == 1


def test_a_sign_that_the_parser_made_up_is_no_instance():
    assert count(syntax("$A!", "ts"), {"a.ts": "a: B<C> = []\nb!"}).count == 1


def test_a_minified_file_is_listed_and_not_counted():
    found = count(syntax(CALL, "js"), {"a.js": "old(1);" * 15_000})
    assert [(path, "exclude" in why.plain) for path, why in found.unscanned] == [("a.js", True)]


def test_a_pattern_that_only_starts_with_a_call_is_taken_whole():
    files = {"a.c": "void f() { old(a); x = old(b) == g(c); }"}
    assert count(syntax("old($A) == g($B)", "c"), files).count == 1


def test_a_regex_may_name_a_language_that_has_no_grammar():
    assert count(Detection("old", language="sql", file_types=("sql",)), {"a.sql": "old"}).count == 1


@pytest.mark.parametrize(
    ("path", "pattern", "code", "instances"),
    [
        ("a.go", "io.EOF", "package a\nfunc f() { if e == io.EOF { g(io.EOF, io.X) } }", 2),
        ("a.go", "time.Time", "package a\nfunc f(a time.Time) { _ = time.Time.IsZero }", 2),
        ("a.go", "Insecure: true", "package a\nvar a = T{Insecure: true, B: T{Insecure: no}}", 1),
        ("A.java", "System.out", "class A { void f() { System.out.println(1); } }", 1),
        ("a.rs", "u32::MAX", "fn f() { let a = u32::MAX; }", 1),
        ("a.cpp", "std::endl", "void f() { out << std::endl; }", 1),
        ("a.sol", "tx.origin", "contract C { function f() { g(tx.origin == a); } }", 1),
        ("a.py", "shell=True", "run(a, shell=True)\nrun(a, shell=False)\n", 1),
        ("a.py", "default=now()", "f(default=now())\nf(default=now)\n", 1),
        ("a.css", "margin: 0", "a { margin: 0; } b { margin: 0 auto; }", 1),
        ("a.py", "$A = None", "a = None\nrun(b=None)\n", 1),
        ("a.rb", "verify: false", "get(url, verify: false)\nget(url, verify: true)\n", 1),
        ("a.ts", "$A: any", "function f(a: any, b: B) { let c: any = 1 }\nclass D { e: any }", 3),
        ("a.ts", "on: $A", "a = { on: true };\ninterface B { on: boolean }", 1),
        ("a.py", "$A: Any", "def f(a: Any, b: B): ...\n", 1),
        ("a.ts", "async: false", "ajax({ url, async: false });", 1),
        ("a.tsx", "style={$A}", "const a = <b style={c} id={d} />;", 1),
        ("a.js", "name", "f(name, a.name, <b name />);", 1),
        ("a.css", "color: red", "a { color: red; top: 0 } b { color: red } i { color: blue }", 2),
    ],
)
def test_a_pattern_is_found_as_an_argument_or_a_field(path, pattern, code, instances):
    assert count(syntax(pattern, path.rpartition(".")[2]), {path: code}).count == instances


@pytest.mark.parametrize(
    ("path", "pattern", "code", "instances"),
    [
        ("a.py", "Optional[$T]", "def f(a: Optional[str]) -> Optional[int]: B = Optional[c]", 3),
        ("a.py", "$A[$B]", "def f(a: list[str]): return a[0]", 1),
        ("a.py", "except: $$$B", "try: a()\nexcept Error: b()\nexcept:\n  c()\n  d()\n", 1),
        ("a.py", "@patch($$$A)", "@patch(a, b)\ndef f(): patch(c)\n", 1),
        ("a.py", "@exempt", "@exempt\ndef f(): exempt(c)\n", 1),
        ("A.java", "@Autowired", "class A { @Autowired B b; Autowired c; }", 1),
        ("a.php", "$_GET[$K]", "<?php $a = $_GET['b'] . $row['c'];", 1),
        ("a.rb", "rescue Exception", "def f\n a\nrescue Exception => e\n b\nrescue\n c\nend", 1),
        ("a.js", "catch ($E) {}", "try { a() } catch (e) {} try { b() } catch (e) { c() }", 1),
        ("a.ts", "any", "let a: any = b as any; many('any');", 2),
        ("a.ts", "$A | null", "let a: string | null, b: string | undefined;", 1),
        ("a.tsx", "React.FC<$P>", "const A: React.FC<B> = () => <b />;", 1),
        ("a.ts", "@Input($$$A)", "class A { @Input('b') c; @Output() d }", 1),
        ("A.java", "var", "class A { void f() { var a = 1; int b = 2; } }", 1),
        ("A.java", "Optional<$T>", "class A { Optional<B> a; List<B> b; }", 1),
        ("A.java", "throws Exception", "class A { void f() throws Exception {} }", 1),
        ("A.java", "catch (E $E) { $$$B }", "class A { { try {} catch (E e) { a(); b(); } } }", 1),
        ("a.go", "interface{}", "package a\nvar a interface{}\nvar b interface{ C() }\n", 1),
        ("a.rs", "&Vec<$T>", "fn f(a: &Vec<u8>, b: Vec<u8>) {}", 1),
        ("a.rs", "Mutex", "fn f(a: Mutex<u8>) { Mutex::new(1); }", 2),
        ("a.kt", "ArrayList<$T>", "fun f(a: ArrayList<B>, b: List<B>) {}\n", 1),
        ("a.cs", "$A = $A", "class A { void F() { a = a; a = b; } }", 1),
        ("a.cs", "$A = $A ?? $B", "class A { void F() { a = a ?? b; a = c ?? b; } }", 1),
        ("a.cs", "$A.Result", "class A { void F() { G(a.Result, a.Results); } }", 1),
        ("a.dart", "$A.length > 0", "void f() { g(a.length > 0, a.length > 1); }", 1),
        ("a.sol", "$A + 1", "contract C { function f() { g(a + 1, a + 2); } }", 1),
        ("a.cs", "$A * $B", "class A { void F() { var c = a * b; c = a + b; } }", 1),
        ("a.cs", "throw $E", "class A { void F() { throw e; throw new B(); } }", 2),
        ("a.cs", "DateTime", "class A { DateTime a = DateTime.Now; }", 2),
        ("a.cpp", "auto_ptr<$T>", "auto_ptr<int> a; unique_ptr<int> b;", 1),
    ],
)
def test_a_pattern_is_found_as_a_type_a_clause_or_a_decorator(path, pattern, code, instances):
    assert count(syntax(pattern, path.rpartition(".")[2]), {path: code}).count == instances


def test_rusts_unit_tests_are_tests():
    code = """
fn a() { one.unwrap(); }
#[cfg(test)]
#[allow(unused)]
mod tests { fn b() { two.unwrap(); } }
#[tokio::test]
async fn c() { three.unwrap(); }
#[cfg(not(test))]
fn d() { four.unwrap(); }
"""
    for detection in (syntax("$A.unwrap()", "rust"), Detection(r"\.unwrap\(")):
        found = count(detection, {"a.rs": code}, exceptions=Exceptions(in_tests=True))
        assert [one.line for one in found.instances] == [2, 9]
        assert count(detection, {"a.rs": code}).count == 4


@pytest.mark.parametrize(("path", "code"), [("a.scss", "// old"), ("A.hs", "-- | old\na = 1")])
def test_every_kind_of_comment_is_one(path, code):
    assert count(Detection("old"), {path: code}, exceptions=Exceptions(in_comments=True)).count == 0
