"""Every entry of the catalogue is held to its own examples."""

import re

import pytest
from msgspec.structs import replace

from core.goals.extraction.catalogue import FILES, idioms
from core.goals.extraction.hunk import fires
from core.goals.extraction.vocabulary import data
from core.rules.detect import detector
from core.rules.fragments import wholes
from core.rules.scope import LANGUAGES, language_of
from core.rules.source import Source
from tests.extraction.reading import read

ASIDES = [
    "Why was this changed?",
    "Could you add a test for this? It is not covered, and I don't want it to break again.",
    "I think this should be moved to the caller instead, to avoid doing the work twice.",
    "We don't need this any more, please remove it.",
    "Good catch!",
    "Ditto.",
    "Keep this.",
    "Too complex.",
    "Out of scope.",
    "Sort these.",
    "Same as above.",
    "Off by one?",
    "Can this be null?",
    "Can you document this?",
    "Please format this.",
    "Please add a comment explaining this.",
    "Can we move this to a helper function?",
    "Does it make more sense to use `floor` instead of `round`?",
]


def as_tried(idiom, language):
    """What differs in one language is tried in that one, and the rest in another."""
    rest = " ".join(it for it in idiom.grammars if it not in idiom.only)
    return replace(idiom, languages=language if language in idiom.only else rest)


IDIOMS = {
    f"{it.languages}: {it.name} {it.pattern}": it
    for language in LANGUAGES
    for it in (as_tried(idiom, language) for idiom in idioms(language))
}


def test_names_are_unique():
    names = [name for file in FILES for name in data(file).keys() - {"languages"}]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_idiom_fires_on_its_example_in_each_of_its_languages(language):
    own = "typescript" if language == "tsx" else language
    for idiom in (it for it in idioms(language) if not it.names):
        assert detector(replace(idiom.draft().detection, language=own)), idiom.name


@pytest.mark.parametrize("name", IDIOMS)
def test_an_idiom_is_found_when_named_and_only_then(name):
    idiom = IDIOMS[name]
    grammar = "cpp" if idiom.grammars[0] == "c" else idiom.grammars[0]
    path = f"{'tests' if idiom.tests else 'shop'}/cart.{LANGUAGES[grammar].split()[0]}"
    draft = read(path, idiom.bad, idiom.comment)
    assert draft
    own = draft if idiom.names else idiom.draft()
    assert detector(own.detection)
    assert fires(own, path, idiom.bad)
    source = Source(path, idiom.bad + "\n")
    quoted = (source.in_string(start) for start, _ in detector(own.detection).spans(source))
    assert not (own.spares_strings and all(quoted))
    assert not fires(own, path, idiom.good)
    assert not fires(draft, path, idiom.good)
    assert not read(path, idiom.good, idiom.comment)
    assert [aside for aside in ASIDES if read(path, idiom.bad, aside)] == []


@pytest.mark.parametrize(
    ("path", "line", "comment", "laid_out"),
    [
        ("a.py", "a = dict(b=1)", "Use a dict literal.", "a = dict(\n    b=1,\n)"),
        ("a.jsx", "a = <B c={true} />", "No need for `={true}`.", "a = <B c={ true } />"),
        ("A.java", "assertTrue(!a);", "Use `assertFalse`", "assertTrue(\n    !a);"),
    ],
)
def test_an_idiom_is_counted_however_it_is_laid_out(path, line, comment, laid_out):
    assert fires(read(path, line, comment), path, laid_out)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_variable_that_is_written_twice_stands_for_the_same_code(language):
    """A pattern that does not parse alone can lose its end, and then finds far more."""
    path, wrong = f"cart.{LANGUAGES[language].split()[0]}", []
    for idiom in idioms(language):
        start, found, end = idiom.pattern.rpartition("$A")
        if found and re.search(r"\$A\b", start) and not end[:1].isalpha():
            code = re.sub(r"\$+([A-Z]+)", lambda it: it[1].lower(), f"{start}other{end}")
            wrong += [code] * any(fires(idiom.draft(), path, it) for it in wholes(language, code))
    assert wrong == []


CALLS = [
    (languages, old, entry)
    for languages, calls in data("calls").items()
    for old, successors in calls.items()
    for entry in successors.split()
]


def test_a_successor_alone_names_the_call_that_it_replaces():
    wrong = []
    for languages, old, entry in CALLS:
        path = (
            f"cart.{ {'c': 'cpp', 'js': 'js'}.get(languages) or LANGUAGES[languages].split()[0] }"
        )
        line = f"x = {'new ' * (old.isalpha() and old[0].isupper())}{old}(a);"
        if old in ("send", "keyCode"):
            line = f"x = y.{old}(a);"
        draft = read(path, line, f"`{entry.lstrip('=~')}`?")
        if not draft or (draft.rewrite is not None) != entry.startswith("="):
            wrong.append((old, entry))
    assert not wrong, str(wrong)


@pytest.mark.parametrize(
    "language", ["python", "ruby", "go", "rust", "typescript", "java", "kotlin"]
)
def test_a_comment_at_the_end_of_the_line_hides_no_instance(language):
    path = f"cart.{LANGUAGES[language].split()[0]}"
    mark = "#" if language in ("python", "ruby") else "//"
    hidden = [
        it.name
        for it in idioms(language)
        if it.regex and not (it.names or it.reads_comments or it.bad[-1].isspace())
        if fires(it.draft(), path, it.bad) and not fires(it.draft(), path, f"{it.bad} {mark} why")
    ]
    assert hidden == []


@pytest.mark.parametrize(
    ("path", "line", "offered", "also_found"),
    [
        ("a.py", "x = len(a.shape)", "a.ndim", "x = len(env.action_space.shape)"),
        ("a.py", "a = b[c] if c in b else 0", ".get", "a = b[c] if c in b else fetch(c)"),
        ("a.py", "a = time.time()", "time.monotonic", "token.expires = time.time() + 60"),
        ("a.py", "raise Exception(a)", "StockError", "raise Exception('no network')"),
        ("a.js", "a = isNaN(b)", "Number.isNaN", "a = isNaN('abc')"),
        ("a.js", "x = [].concat(...a)", "a.flat()", "a = [].concat(...map.values())"),
        ("a.js", "a[a.length] = b", "a.push(b)", "menu.options[menu.options.length] = b"),
        ("a.js", "a = b.filter(c)[0]", "find", "a = $('li').filter('.open')[0]"),
        ("a.java", "x = a.indexOf(b) == 0;", "a.startsWith(b)", "a = list.indexOf(row) == 0;"),
        ("a.java", "a = Collections.emptyMap();", "Map.of", "Collections.emptyMap().get(null);"),
        ("a.go", "x := string(a.Bytes())", "a.String()", "a := string(scanner.Bytes())"),
        ("a.rs", "let x = a.iter().nth(b);", "a.get(b)", "let a = map.iter().nth(1);"),
        ("a.cs", "a = DateTime.Now;", "DateTime.UtcNow", "hour = DateTime.Now.Hour;"),
    ],
)  # fmt: skip
def test_advice_that_would_break_other_code_has_no_rewrite(path, line, offered, also_found):
    draft = read(path, line, f"Use `{offered}`")
    assert fires(draft, path, also_found)
    assert offered in draft.replacement
    assert (draft.rewrite, draft.imports) == (None, ())


@pytest.mark.parametrize(
    ("name", "path", "code"),
    [
        ("yaml-load", "a.py", "yaml = YAML()\nyaml.load(text)"),
        ("super-arguments", "a.py", "class A(B):\n  def f(self): super(B, self).f()"),
        ("super-arguments", "a.py", "def f(self): [super(A, self).f(it) for it in rows]"),
        ("length-assertion", "a.js", "expect(a + b.length).toBe(2)"),
        ("boxed-constructor", "a.java", "a = new Float(0.5);"),
        ("assert-no-error", "a.go", "func f() { if assert.NoError(t, err) { g() } }"),
        ("hash-rocket", "a.rb", "begin; pay; rescue Shop::Error => error; end"),
        ("null-macro", "a.cpp", 'auto column = "id INT NOT NULL";'),
    ],
)
def test_an_idiom_leaves_what_its_rewrite_would_break(name, path, code):
    (idiom,) = (it for it in IDIOMS.values() if it.name == name)
    assert not fires(idiom.draft(), path, code)


@pytest.mark.parametrize(
    ("name", "path", "look_alike", "instance"),
    [
        ("any-throw", "a.js", "expect(pay).not.toThrow();", "expect(pay()).rejects.toThrow();"),
        ("assert-equality", "a.rs", "assert!(a == 1 || a == 2);", "assert!(a == &b);"),
        ("assert-false", "a.py", "assert 0 < total", "assert 0  # unreachable"),
        ("bare-member", "a.cpp", "void f() { int count = 0; }", "class A { int count = 0; };"),
        ("bitwise-condition", "a.java", "if ((a & 4) != 0) {}", "if ((a > 0) | b) {}"),
        ("block-member", "a.cs", "if (paid)\n{\n  return 1;\n}",
         "public int F()\n{\n  return 1;\n}"),
        ("blocking-call", "a.rs", "fn f() { std::fs::read(a); }",
         "async fn f() { std::fs::read(a); }"),
        ("blocking-call", "a.rs", "async fn f() { spawn_blocking(|| std::fs::read(a)); }",
         "fn f() { spawn(async { thread::sleep(a) }); }"),
        ("boolean-branches", "a.js", "for (;;) { if (a) return true; } return false;",
         "if (a) return true; return false;"),
        ("boolean-comparison", "a.kt", "if (a?.has(b) == true) f()", "if (a.has(b) == true) f()"),
        ("boolean-comparison", "a.php", "if (strpos($a, $b) === false) {}", "if ($a == false) {}"),
        ("boolean-match", "a.rs", "match a { B(b) => b > 1, _ => false }",
         "match a {\n  B => true,\n  _ => false,\n}"),
        ("boxed-boolean", "a.java", "a.equals(Boolean.TRUE);", "f(Boolean.TRUE);"),
        ("boxed-declaration", "a.java", "Integer a = prices.get(b);",
         "class A { void f(Integer a) {} }"),
        ("boxed-declaration", "a.java", "class A { @Override Long f(Long a) { return a; } }",
         "class A { private Long a; }"),
        ("bracket-access", "a.ts", 'let a: Cart["total"];', 'a = cart["total"];'),
        ("capitalised-member", "a.java", "class A { void f()\n  throws Late; }",
         "class A { void Pay() {} }"),
        ("cast-after-instanceof", "a.java", "if (a instanceof Cart) { pay(); }",
         "if (a instanceof Cart) {"),
        ("checked-key", "a.java", "if (!a.containsKey(b)) {\n  fail();\n}",
         "if (!a.containsKey(b)) {"),
        ("checked-then-assigned", "a.java", "this.a = requireNonNull(a);\nthis.b = b;",
         "requireNonNull(a);\nthis.a = a;"),
        ("closed-by-hand", "a.java", "void stop() { server.close(); }",
         "try { f(); } finally { a.close(); }"),
        ("closed-by-hand", "a.java", "Writer a = new StringWriter();",
         "Writer a = new FileWriter(b);"),
        ("closing-semicolon", "a.kt", "enum class A {\n  B(1);\n}", "Cart.pay();"),
        ("commented-code", "a.go", "// Pay is called so:\n//\tPay(cart)", "// if paid {"),
        ("commented-code", "a.go", "size := 8 // sizeof(int64)", "\t// Ship(cart)"),
        ("commented-code", "a.rb", "# Call it so:\n#   pay(cart)", "  # pay(cart)"),
        ("commented-code", "a.go", "// So:\n//\tif paid {", "\t// if paid {}\n\t//\tShip(cart)"),
        ("commented-code", "a.go", "//\tShip(cart)", "// \tShip(cart)"),
        ("commented-code", "a.c", "#if defined(PAID)", "// if (paid)"),
        ("commented-code", "a.cs", "// <auto-generated>", "// Ship(cart);"),
        ("commented-code", "a.go", "// for some files (not all)", "// for range rows {"),
        ("commented-code", "a.py", "# for example:", "# for row in rows:"),
        ("default-initialiser", "a.java", "private static final int A = 0;",
         "private static Map<A, B> a = null;"),
        ("discarded-error", "a.go", "cart, _ := row.(Cart)", "cart, _ := row.(Shop).Load()"),
        ("double-quotes", "a.py", '  # the "net" total', '  a = b // c, "net"'),
        ("doubled-semicolon", "a.php", "$a->pay()\n;", "$a->pay();\n;"),
        ("element-count", "a.c", "#define COUNT(a) (sizeof(a) / sizeof(*a))",
         "b = sizeof a / sizeof *a;"),
        ("else-after-return", "a.java", "if (a) { if (b) return; } else { f(); }",
         "if (a) { if (b) f(); return; } else { f(); }"),
        ("empty-branch", "a.go", "if a == (Cart{}) { pay() }", "if a == (Cart{}) {}"),
        ("empty-concatenation", "a.java", 'a = "\\"" + b;', 'a = f("" + b);'),
        ("empty-constructor-java", "a.java", "class A { public A() {} A(int b) {} }",
         "public Cart() {\n}"),
        ("empty-literal", "a.cs", 'class A { [B("")] void F(string a = "") {} }', 'F("");'),
        ("env-index", "a.rb", 'ENV["MODE"] = "test"', 'ENV["MODE"] == "test"'),
        ("filter-present", "a.java", "a = rows.findAny().isEmpty();",
         "a = rows.filter(b)\n  .findAny()\n  .isEmpty();"),
        ("fixed-separator", "a.java", 'a = done + "/" + all;', 'new File(a + "/" + b);'),
        ("focused-test", "a.js", "model.fit(rows);", 'fit("adds", check);'),
        ("force-unwrap", "a.swift", "let a = try! load() as! Cart", "let a = rows[b]!"),
        ("formatted-path", "a.go", 'get("/carts/" + id + "/rows")', 'os.Open(base + "/rows")'),
        ("forward-declaration", "a.c", "static void (*pay)(int);", "static void *pay(int);"),
        ("forwarding-lambda", "a.java", "f(() -> new Cart() { int a; });", "f(() -> new Cart());"),
        ("hard-coded-secret", "a.py", 'PASSWORD_FIELD = "password"', 'DB_PASSWORD = "guest"'),
        ("hard-coded-secret", "a.py", 'REFRESH_TOKEN = "refresh_token"', 'token = "abcd1234"'),
        ("if-without-braces", "a.c", "if (a) /* paid */\n{\n}", "if (a) /* paid */\n  f();"),
        ("implicit-constructor", "a.cpp", "Cart Cart::Load(int id) {", "public: Cart(int id);"),
        ("index-as-contains", "a.java", "while ((a = b.indexOf(c, a)) != -1) {}",
         'a = b.indexOf(",") != -1;'),
        ("index-of-zero", "a.js", 'a = words[0] === "pay";', 'a = word[0] === "/";'),
        ("initialism", "a.go", "var a = pb.Any{TypeUrl: b.Uid}", "type A struct { UserId int }"),
        ("inline-import", "a.rs", "mod tests { use super::pay; }", "fn f() { use super::pay; }"),
        ("inline-import", "a.rs", "}\nuse crate::pay;", "where\n  T: Pay,\n{\n  use crate::pay;"),
        ("instance-logger", "a.java", "Logger up = log.getParent();",
         "Logger log =\n  Logs.getLogger(getClass());"),
        ("internal-api", "a.java", "import org.shop.internal.Tax;",
         "import org.mockito.internal.Any;"),
        ("is-some-test", "a.rs", "if a.is_some() { pay(); }",
         "fn f() { if a.is_none() { return; } a.unwrap(); }"),
        ("joined-lines", "a.java", 'a = "The cart "\n  + "is empty";',
         'a = "SELECT b "\n  + "FROM c";'),
        ("key-set-loop", "a.java", "for (A a : b.keySet()) { show(a); }",
         "for (A a : b.keySet()) {"),
        ("logged-to-string", "a.java", 'a = super.toString() + "]";',
         'a = helper.toString() + "]";'),
        ("loop-without-braces", "a.cs", "if (a)\n{\n}\nelse\n{\n}", "if (a) {} else\n  f();"),
        ("loop-without-braces", "a.c", "void f() { if (a)\n{\n}\nelse\n{\n} }",
         "void f() { if (a) {} else\n  f(); }"),
        ("loop-without-braces", "a.java", "if (a)\n{\n}\nelse\n{\n}", "if (a) {} else\n  f();"),
        ("loop-without-braces", "a.js", "if (a)\n{\n}\nelse\n{\n}", "if (a) {} else\n  f();"),
        ("loop-without-braces", "a.php", "foreach ($a as $b)\n{\n}", "for (;;)\n  f();"),
        ("loop-without-braces", "a.java", "do { f(); } while (a);", "for (A a : b)"),
        ("loop-without-braces", "a.js", 'a = "else";', "while (a) f();"),
        ("lowercase-comment", "a.py", "# Round it, since\n# the tax is exact.",
         "a = 1\n# round it\nb = 2"),
        ("lowercase-comment", "a.cpp", "}  // namespace shop", "// round the total"),
        ("lowercase-constant", "a.java", "static final long serialVersionUID = 1L;",
         "static final long limit = 1L;"),
        ("magic-number", "a.java", "  // See Tax(2019)", "  a = b / 60;"),
        ("manual-lock", "a.cpp", "guard.unlock();", "cart->mutex_.unlock();"),
        ("mapped-column", "a.rb", "names.map(&:to_s)", "carts.map(&:total).sum"),
        ("missing-comma", "a.js", "if (a) {\n  pay()\n}", "a = {\n  b: 1 // one\n}"),
        ("missing-comma", "a.ts", "interface A {\n  b: 1\n}", "enum A {\n  B\n}"),
        ("missing-comma", "a.py", "a = [\n  b for b in c\n]", "a = {\n  b: 1\n}"),
        ("missing-comma", "a.py", "a = b[\n  c\n]", "a: Literal[\n  1,\n  2\n]"),
        ("missing-comma", "a.py", "a = [\n  f(\n    [b, c]\n  ),\n]",
         "a = [\n  f(\n    b,\n  )\n]"),
        ("moved-return", "a.cpp", "return std::move(cart_);", "return std::move(map);"),
        ("negated-equality", "a.py", "a = not any(b == 1 for b in c)", "a = not (len(b) == 1)"),
        ("nil-call-assertion", "a.go", "assert.Nil(t, cart.LastRow())",
         "assert.Nil(t, os.RemoveAll(a))"),
        ("one-item-list", "a.java", "Row[] a = f(); Arrays.asList(a);",
         "Row a = f(); Arrays.asList(a);"),
        ("one-item-list", "a.java", "void f(Row... a) { asList(a); }",
         "void f(Row a) { asList(a); }"),
        ("optional-get", "a.java", "a = counter.get();",
         "void f(Optional<Cart> cart) { cart.get(); }"),
        ("optional-get", "a.java",
         "class A { void f(Optional<B> b) { if (b.isPresent()) b.get(); } }",
         "Optional<B> b = load(); b.get();"),
        ("padded-parentheses", "a.c", "  pay( \\", "  pay( a);"),
        ("plain-double-quotes", "a.rb", '  # the "net" total', '  a = "net" # total'),
        ("plain-double-quotes", "a.php", '<a class="cart">', '$a = "cart";'),
        ("plain-http", "a.java", 'a = "http://www.w3.org/2000/svg";',
         'a = "http://shop.org/" + b;'),
        ("python-boolean-branches", "a.py", "for a in b:\n  if a: return True\nreturn False",
         "if a: return True\nelse: return False"),
        ("qualified-assertion", "a.java", "import static java.util.concurrent.TimeUnit.DAYS;",
         "f(TimeUnit.DAYS);"),
        ("qualified-name", "a.java", "import static org.shop.Tax.RATE;",
         "static org.shop.Tax tax;"),
        ("qualified-path", "a.rs", "use shop::core::cart::Cart;", "let a: core::cell::Cell<u8>;"),
        ("quiet-save", "a.rb", "options.update(defaults)", "cart.update(paid: true)"),
        ("quiet-save", "a.rb", 'Tempfile.create("cart")', "Cart.create(cart_params)"),
        ("runtime-constant", "a.cpp", 'constexpr const char* a = "b";', "static const int a = 1;"),
        ("rust-closure", "a.rs", "a.map(|b| root.join(b));", "a.map(|b| Cart::new(b));"),
        ("rust-getter", "a.rs", "fn get_ref(&self) {}", "fn get_refund(&self) {}"),
        ("self-assignment", "a.cs", "class A { void F() { a = b; } }",
         "class A { void F() { a = a; } }"),
        ("single-match", "a.rs", "match a { B => b(), C => c(), _ => {} }",
         "match a { B => b(), _ => {} }"),
        ("single-quotes", "a.py", "  # it's late, isn't it", "  a = 'late'  # it is"),
        ("single-quotes", "a.js", "  // it's late, isn't it", "  a = b / c + 'px';"),
        ("slice-as-prefix", "a.py", 'a = words[0] == "pay"', 'a = word[-1] == "\\n"'),
        ("sorted-list", "a.py", "for a in list(b): del b[a]", 'a = ",".join(list(b))'),
        ("sorted-list", "a.py", "a = len(list(b)), set(list(c) + d)", "a = list(sorted(b))"),
        ("swallowed-interrupt", "a.java",
         "try {} catch (InterruptedException e) { interrupted = true; }",
         "try {} catch (InterruptedException e) {}"),
        ("this-call", "a.java", "Shop.this.pay();", "f(this.pay());"),
        ("tight-comma", "a.go", "\t// rw,exec", "\tf(a / b,c)"),
        ("tight-comment", "a.swift", "#if os(iOS)", "//the total"),
        ("tight-comment", "a.java", "/** See {@link #pay pay}. */", "f(); //the total"),
        ("tight-keyword", "a.js", "pay().catch(show);", "try { pay(); }catch(error) {}"),
        ("todo-comment", "a.go", "pay(context.TODO())", "pay() // TODO"),
        ("unary-plus", "a.js", "move(+1);", "move(+step);"),
        ("unassigned-var", "a.kt", "fun f() {\n  var a = 0\n  if (b) a++\n}",
         "fun f() {\n  var a = 0\n  b = a\n}"),
        ("unbraced-lambda", "a.java", "switch (a) { default -> { pay(); } }",
         "f(() -> { return 1; });"),
        ("uncommented-boolean", "a.java", "while (true) { setPaid(true); }", "refresh(true);"),
        ("underscored-name", "a.go", "func ExampleCart_Total() {}", "func Tester_total() {}"),
        ("underscored-name", "a.go", "var a = pb.State_Paid", "func pay_cart() {}"),
        ("unfinal-field", "a.java", "class A { private int a; void f() { this.a = 1; } }",
         "class A { private int a; A() { a = 1; } }"),
        ("unfinal-field", "a.cs", "class A { private int a; void F() { a++; } }",
         "class A { private int a = 1; }"),
        ("unfinal-field", "a.java", "class A { private A a; void f(A b) { b.a = this; } }",
         "private A a;"),
        ("unnamed-boolean", "a.kt", "while (true) { setPaid(true); }", "refresh(true);"),
        ("unnamed-parameter", "a.c", "EXPORT(int) pay(void);", "int pay(int);"),
        ("unqualified-field", "a.java", "class A { int f(int a) { int b; b = a; return a; } }",
         "class A { int f() { return a; } }"),
        ("unsafe-cast", "a.kt", "  // It is kept as Double.", "  a = b / c as Double"),
        ("useless-pass", "a.py", "class Late(Exception): pass", "def f(): pay(); pass"),
        ("wait-for-get", "a.js", "waitFor(() => expect(queryByText(a)).toBeNull());",
         "waitFor(() => expect(queryByText(a)).not.toBeNull());"),
        ("zeroed-allocation", "a.c", "memset(a, 0, 8);",
         "a = kmalloc(8);\nif (!a)\n  return;\nmemset(a, 0, 8);"),
    ],
)  # fmt: skip
def test_an_idiom_does_not_count_its_look_alike(name, path, look_alike, instance):
    (idiom,) = (it for it in idioms(language_of(path)) if it.name == name)
    assert not fires(idiom.draft(), path, look_alike)
    assert fires(idiom.draft(), path, instance)
