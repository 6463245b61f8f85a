"""A goal counts the code that its comment rules out, and not its look-alikes."""

# ruff: noqa: E501

import pytest

from core.config import Config
from core.goals.extraction.derive import derive
from core.goals.extraction.hunk import fires
from core.goals.extraction.scoping import where
from core.goals.extraction.shaping import shaped
from core.rules.measure import measure
from core.rules.rule import Origin, Rule
from core.tree import Overlay
from tests.extraction.reading import NOW, comment_on, read


def lines_counted(path, commented, body, code):
    comment = comment_on(path, commented, body)
    goal = shaped(derive(comment), comment, 1, 1, NOW)
    rule = Rule(goal.id, goal.detection, Origin("", ""), goal.target.allowed_exceptions)
    [found] = measure([rule], Overlay({path: code.encode()}), Config())
    assert not found.error
    return [code.split("\n")[it.line - 1].strip() for it in found.instances]


@pytest.mark.parametrize(
    ("path", "body", "call", "code"),
    [
        ("a.py", "Never call `query` in loops", "query(1)", "for a in query(2):\n  def f():\n    query(3)\n  if a:\n    query(1)\nquery(4)"),
        ("a.go", "Avoid `fmt.Sprintf` in hot loops", "fmt.Sprintf(1)", "func f() {\nfor a {\nfmt.Sprintf(1)\n}\nfmt.Sprintf(2)\n}"),
        ("a.py", "Use `asyncio.sleep` instead of `time.sleep` in async functions", "time.sleep(1)", "async def f():\n  def g():\n    time.sleep(2)\n  time.sleep(1)\ntime.sleep(3)"),
        ("a.rs", "Never call `thread::sleep` in async code", "thread::sleep(1);", "pub async fn f() {\nthread::sleep(1);\n}\nfn g() { thread::sleep(2); }"),
        ("A.kt", "Never call `load` in loops", "load(1)", "fun f() {\nfor (a in b) {\nload(1)\n}\nload(2)\n}"),
        ("a.ts", "Never call `load` in loops", "load(1);", "for (const a of load(2))\nload(1);"),
        ("A.cs", "Never use `Thread.Sleep` in async methods", "Thread.Sleep(1);", "class A {\n[HttpGet]\npublic async Task F() {\nThread.Sleep(1);\n}\nvoid G() { Thread.Sleep(2); } }"),
        ("A.java", "We never call `Db.load` in constructors", "Db.load(1);", "class A {\n@Inject public A() {\nDb.load(1);\n}\nA copy() { Db.load(2); } }"),
        ("a.ts", "We never call `fetch` in constructors", "fetch(1);", "class A {\nconstructor() {\nfetch(1);\n}\nf() { fetch(2); } }"),
        ("a.py", "Never call `load` in loops", "[load(a) for a in b]", "[a for a in load(2)]\n[load(a) for a in b]"),
        ("a.py", "Never call `load` in loops", "{a for a in b if load(a)}", "{a for a in b if load(a)}\nif load(2): pass"),
        ("a.ts", "Never call `load` in loops", "rows.forEach((a) => load(a));", "load(2).map((a) => a);\nrows.forEach((a) => load(a));\non(() => load(3));"),
        ("A.java", "Never call `Db.load` in loops", "rows.forEach(a -> Db.load(a));", "class A { void f() {\nrows.forEach(a -> Db.load(a));\nrun(() -> Db.load(2)); } }"),
        ("a.py", "Never call `time.sleep` in async functions", "time.sleep(1)", "async def f():\n  await to_thread(lambda: time.sleep(2))\n  time.sleep(1)"),
        ("a.rs", "Never call `thread::sleep` in async code", "thread::sleep(1);", "async fn f() {\nthread::sleep(1);\nspawn_blocking(|| { thread::sleep(2); }); }"),
        ("a.ts", "We never call `fetch` in constructors", "fetch(1);", "class A { constructor() {\nfetch(1);\nthis.f = () => fetch(2); } }"),
        ("a.ts", "Never call `readFileSync` in async functions", "const f = async () => readFileSync(1);", "const f = async () => readFileSync(1);\nconst g = () => readFileSync(2);"),
        ("a.ts", "Use `console.error` instead of `console.log` in catch blocks", "console.log(1);", "try { console.log(2) } catch {\nconsole.log(1);\n}"),
    ],
)  # fmt: skip
def test_a_call_counts_only_in_the_block_that_is_named(path, body, call, code):
    assert lines_counted(path, call, body, code) == [call]


@pytest.mark.parametrize(
    "body", ["Avoid `console.log` in loops", "Don't use `console.log` in this function"]
)
def test_a_rule_that_cannot_be_counted_as_it_was_meant_makes_no_goal(body):
    assert not read("a.ts", "forEach(rows, (row) => {\n  console.log(row);", body)


@pytest.mark.parametrize(
    "body",
    [
        "Always use `logger.info` instead of `console.log`. Also, don't call `save()` in a loop.",
        "Use `logger.info` instead of `console.log` (and `logger.error` in catch blocks).",
        "Never use `console.log`. A `console.log` in a loop is especially noisy.",
        "As I commented above, never use `console.log`.",
        "Never use `console.log` in loops and async functions.",
        "Never use `console.log` in this method or anywhere else in the codebase.",
    ],
)
def test_an_aside_narrows_nothing(body):
    assert lines_counted("a.ts", "console.log(a)", body, "console.log(b)") == ["console.log(b)"]


def test_a_replacement_for_errors_is_no_rewrite_of_every_call():
    body = "Use `logger.error` instead of `console.log` for errors"
    assert read("a.ts", "console.log(error);", body).rewrite is None


def test_an_idiom_is_not_counted_in_strings_unless_it_is_about_them():
    code = 'at = Time.now\nwarn "Time.now is gone"\nputs "#{Time.now}"'
    counted = lines_counted("a.rb", "Time.now", "Use `Time.current` instead of `Time.now`", code)
    assert counted == ["at = Time.now", 'puts "#{Time.now}"']
    joined = 'path = "data/" + name'
    assert lines_counted("a.py", joined, "Use `os.path.join`", joined) == [joined]
    query = 'run("SELECT * FROM orders")'
    assert lines_counted("a.py", query, "Avoid SELECT *", query) == [query]


@pytest.mark.parametrize(
    ("path", "body", "line", "other"),
    [
        ("a.go", "Use `time.Now().UTC()` instead of `time.Now()`", "var a = time.Now()", "var b = time.Now().UTC()"),
        ("a.go", "We prefer `require.Equal` over `assert.Equal`", "var _ = assert.Equal(t, 1, a)", "var b = assert.New(t)"),
        ("a.rs", "Don't use `#[allow(dead_code)]`", "#[allow(dead_code)]", "#[allow(deprecated)]"),
        ("A.java", "Use a logger", "System.out.println(a);", "println(b);"),
        ("A.java", "Use `isEmpty()`", "a = rows.size() == 0;", "b = array.length == 0;"),
        ("A.java", "Always use `PAGE_SIZE` instead of `LIMIT`", "a = f(LIMIT);", 'b = "SELECT a LIMIT 1";'),
        ("a.ts", "No `Props` suffix on interfaces.", "interface CartProps {}", "const cartProps = 1;"),
        ("a.py", "Don't override `total`", "def total(self):", "    return cart.total()"),
    ],
)  # fmt: skip
def test_a_goal_counts_no_more_than_was_said(path, body, line, other):
    assert lines_counted(path, line, body, f"{line}\n{other}\n") == [line]


@pytest.mark.parametrize(
    ("path", "line", "body"),
    [
        ("a.go", "a := os.Getenv(b)", "Always use `os.LookupEnv` instead of `os.Getenv`"),
        ("A.java", "a = MessageFormat.format(b, c);", "Always use `String.format` instead of `MessageFormat.format`"),
        ("a.js", "a = Object.assign({}, b)", "Use object spread instead of Object.assign."),
        ("a.go", "err := cmd.Run()", "Always use `CombinedOutput()` instead of `Run()`"),
        ("a.py", "send_mail(a)", "Always use `send_later` instead of `send_mail` when a transaction is open"),
        ("a.py", "send_mail(a)", "Always use `send_later` instead of `send_mail` inside the transaction"),
    ],
)  # fmt: skip
def test_a_call_that_is_no_drop_in_is_counted_and_not_rewritten(path, line, body):
    assert read(path, line, body).rewrite is None


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ("As discussed, never call `time.sleep` in views.", (("**/views.py",), (), False)),
        ("Never call `time.sleep` outside the migrations.", ((), ("migrations", "migrations.*"), False)),
        ("Never call `time.sleep` except in migrations and tests.", ((), ("migrations", "migrations.*"), True)),
        ("Never call `time.sleep` outside tests and migrations.", ((), ("migrations", "migrations.*"), True)),
        ("Never call `time.sleep` outside the lock.", ((), (), False)),
    ],
)  # fmt: skip
def test_the_place_that_a_comment_names(body, place):
    assert where(comment_on("shop/views.py", "time.sleep(1)", body)) == place


@pytest.mark.parametrize(
    ("path", "body", "lines"),
    [
        ("a.rs", "We never use `dbg!`", ["dbg!(1);", "assert_eq!(dbg!(2), b);", "f(vec![dbg!(3)]);"]),
        ("a.go", "We never use `int32`, use `int64`", ["var a = int32(b)", "var c int32"]),
    ],
)  # fmt: skip
def test_a_goal_counts_no_less_than_was_said(path, body, lines):
    others = ["g!(dbg(4), log::dbg!(5), !(a));", "var d uint32"]
    assert lines_counted(path, lines[0], body, "\n".join(lines + others)) == lines


def test_a_banned_module_is_no_word_and_no_variable():
    code = 'import os, pickle\npickle = 1\nraise Error("cannot pickle.")\npickle.loads(a)'
    counted = lines_counted("a.py", "import pickle", "We don't use pickle.", code)
    assert counted == ["import os, pickle", "pickle.loads(a)"]


def test_a_call_in_a_block_is_known_by_its_import():
    code = "from json import loads\nloads(a)\nfor a in b:\n  loads(b)"
    body = "Never call `json.loads` in loops"
    assert lines_counted("a.py", "json.loads(a)", body, code) == ["loads(b)"]


@pytest.mark.parametrize(
    ("path", "line", "body"),
    [
        ("a.js", "a = Number.parseInt(b)", "Use `Number.parseInt` instead of `parseInt`."),
        ("a.py", "def save(self):", "Don't override `save` without calling `super().save()`."),
        ("a.py", "project = Project.objects.get()", "I would change name from `project` to `created_project` as in other places."),
        ("a.go", "db.Load(a)", "Never call `db.Load` in constructors."),
        ("a.rs", 'a.derive(b).expect("valid")', "It cannot fail. It should not return a `Result`."),
        ("a.cpp", "mat inputCopy(a);", "We shouldn't call these `inputCopy` and `errorCopy` since they aren't copies."),
        ("a.cs", "var IntDriver = new Driver(a);", "Use `intDriver` instead; locals are camel-case, by our conventions."),
        ("a.rb", "return a.find { b }", "Pointless, you don't use the return type"),
    ],
)  # fmt: skip
def test_what_rules_nothing_out(path, line, body):
    assert not read(path, line, body)


def test_a_match_guard_is_no_loop():
    draft = read("a.py", "for a in b:\n    requests.get(a)", "Don't call `requests.get` in loops.")
    assert not fires(draft, "a.py", "match a:\n    case 1 if requests.get(a):\n        pass")


def test_a_goal_counts_the_code_that_was_commented_on():
    code = "async function f() {\n  const all = rows.map(r => fs.readFileSync(r));"
    draft = read("a.ts", code, "Don't call `fs.readFileSync` in async functions.")
    assert fires(draft, "a.ts", code)
