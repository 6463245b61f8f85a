"""What one comment yields: a detector that finds other instances too, or nothing."""

# ruff: noqa: E501

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.goals.extraction.derive import derive
from core.goals.extraction.hunk import fires
from core.goals.extraction.shaping import shaped
from core.rules.detect import detector
from core.rules.rule import Origin, Rule
from core.rules.scope import Scope
from tests.extraction.reading import NOW, comment_on, read


def suggest(code, reason=""):
    return f"{reason}\n```suggestion\n{code}\n```"


# The file, the commented line, the comment, another instance, and a near miss.
RULES = [
    ("a.py", "rows = load_all(db)", "We don't use `load_all` anymore.", "load_all(x)", "load(x)"),
    ("a.py", "rows = load_all(db)", "Remove the `load_all()` call, here and in all other places.", "load_all(x)", "load(x)"),
    ("a.py", "rows = load_all(db)", "We're moving from `load_all` to `stream_rows`.", "load_all(x)", "stream_rows(x)"),
    ("a.py", "key = conf.RAW_KEYS[0]", "Do not use `conf.RAW_KEYS` in application code.", "conf.RAW_KEYS[1]", "conf.HOST"),
    ("a.ts", "import { Row } from '@shop/old';", "No new imports from `@shop/old` please.", "import { A } from '@shop/old';", "import { A } from '@shop/ui';"),
    ("a.kt", "Jobs.launch { load() }", "Never use `Jobs.launch`.", "Jobs.launch { save() }", "screen.launch { save() }"),
    ("a.css", "padding: var(--gap);", "`--gap` is deprecated, use `--space`.", "a { margin: var(--gap); }", "a { margin: var(--space); }"),
    ("a.ex", "Shop.Repo.get!(Cart, id)", "Always use `Shop.Repo.fetch` instead of `Shop.Repo.get!`.", "Shop.Repo.get!(User, 1)", "Web.get!(url)"),
    ("a.rb", "ENV.fetch('A')", "Never use `ENV.fetch`.", "ENV.fetch('B')", "puts 'ENV.fetch failed'"),
    ("a.js", "const css = makeCss(theme);", "Remove `makeCss` and use `useCss`.", "makeCss(other);", "useCss(other);"),
    ("a.py", "rows = fetch_rows(db)", "Use `stream_rows` instead `fetch_rows`.", "fetch_rows(other)", "stream_rows(other)"),
    ("a.py", "class Carts(BaseStore):", "Please don't inherit from `BaseStore`, it is deprecated.", "class Taxes(BaseStore): pass", "class Taxes(Store): pass"),
    ("a.ts", "  theme: theme,", "Use the shorthand.", "a = { zone: zone };", "a = { zone };"),
    ("a.js", "var total = 1;", "Please use the const keyword instead", "var tax = 2;", "const tax = 2;"),
    ("A.java", "assertThat(a).isEqualTo(Arrays.asList(b, c, d));", suggest("assertThat(a).containsExactly(b, c, d);"), "assertThat(e).isEqualTo(Arrays.asList(1));", "f(Arrays.asList(1));"),
    # Both sides named
    ("a.py", "p = os.path.abspath(a)", "Use `os.path.realpath()` instead of `os.path.abspath()`, so symlinks are resolved.", "os.path.abspath(b)", "os.path.realpath(b)"),
    ("a.py", "p = os.path.abspath(a)", "Don't use `os.path.abspath`; use `os.path.realpath` so links get followed.", "os.path.abspath(b)", "os.path.realpath(b)"),
    ("a.py", "t = time.time()", "Prefer time.monotonic() over time.time().", "f(time.time())", "time.timezone"),
    ("a.py", "x = force_text(s)", "`force_text` -> `force_str`", "force_text(a, 'b')", "my_force_text(a)"),
    ("a.py", "log.warn('a')", "Can you use `log.warning` rather than `log.warn`? It is deprecated.", "log.warn(a, b)", "log.warning(a)"),
    ("a.py", "self.assertEquals(a, b)", "Use `assertEqual`, not `assertEquals`.", "self.assertEquals(1, 2)", "self.assertEqual(1, 2)"),
    ("a.py", "if os.path.exists(p):", "Instead of `os.path.exists`, call `Path.exists`.", "os.path.exists(q)", "os.path.join(q)"),
    ("a.py", "y = np.float(x)", "`np.float` has been deprecated in favour of `float`.", "np.float(3)", "np.float64(3)"),
    ("a.py", "a = yaml.load(f, Loader=L)", "Use `yaml.safe_load` instead of `yaml.load`.", "yaml.load(g)", "json.load(g)"),
    ("a.js", "const a = s.substr(1);", "`substr` is deprecated, please use `slice`", "b.c.substr(2, 3)", "b.substring(2)"),
    ("a.ts", "} else if (isNaN(n)) {", "We use `Number.isNaN` instead of the global `isNaN`.", "isNaN(x)", "Number.isNaN(x)"),
    ("a.tsx", "const d = moment(x);", "Please switch from `moment` to `dayjs`, we are dropping it everywhere.", "moment()", "momentum()"),
    ("a.ts", "const r = await fetch(url, {", "Always go through `apiClient.get` rather than raw `fetch`.", "fetch('/a')", "store.fetch('/a')"),
    ("a.go", "\tb, err := ioutil.ReadFile(p)", "ioutil.ReadFile is deprecated. Use os.ReadFile.", "x, _ := ioutil.ReadFile(q)", "os.ReadFile(q)"),
    ("a.go", '\tlog.Printf("a")', "Replace `log.Printf` with `klog.Infof`.", 'log.Printf("%d", 1)', 'klog.Infof("a")'),
    ("a_test.go", "\tdefer srv.Close()", "Use `t.Cleanup` instead of `defer`", "defer f.Close()", "deferred := 1"),
    ("A.java", "List<A> a = new Vector<>();", "Use `ArrayList` instead of `Vector`.", "b = new Vector<B>(3);", "b = new VectorClock();"),
    ("A.java", "a = Lists.newArrayList();", "We prefer `new ArrayList<>()` to Guava. Don't use `Lists.newArrayList`.", "b = Lists.newArrayList(c);", "b = new ArrayList<>();"),
    ("A.java", "@Before", "Use `@BeforeEach` instead of `@Before`.", "@Before void a() {}", "@BeforeEach void a() {}"),
    ("a.kt", "val a = listOf(b).sumBy { it }", "`sumBy` is deprecated; use `sumOf`.", "c.sumBy { 1 }", "c.sumOf { 1 }"),
    ("a.rb", "user.update_attributes(a: 1)", "Use `update` instead of `update_attributes`.", "b.update_attributes c", "b.update(c)"),
    ("a.rs", "let a = std::env::var(k);", "Don't call `std::env::var`, use `config::get`.", 'let b = std::env::var("A");', "let b = var(k);"),
    ("a.c", "  sprintf(b, f, n);", "Use snprintf() instead of sprintf().", "void f() { sprintf(a, b); }", "void f() { snprintf(a, 1, b); }"),
    ("a.cs", "var a = DateTime.Now;", "Use `DateTime.UtcNow` instead of `DateTime.Now`.", "b = DateTime.Now.Year;", "b = DateTime.UtcNow;"),
    ("a.php", "$n = sizeof($a);", "Please use `count()` instead of `sizeof()`", "<?php sizeof($b);", "<?php count($b);"),
    ("a.swift", 'NSLog("a")', "Use `logger.info` instead of `NSLog`.", "NSLog(b, c)", "log(b)"),
    ("a.vue", "const a = Math.random()", "Don't use `Math.random()`.", "f(Math.random())", "Math.round(a)"),
    ("a.py", "v = list(rows)[0]", "Use `first(rows)` instead of `list(rows)[0]`", "list(a.b)[0]", "list(a)[1]"),
    ("a.kt", "val a = HashSet<Row>()", "We shouldn't use `HashSet<...>`; use `mutableSetOf`.", "HashSet<Int>(3)", "LinkedHashSet<Int>()"),
    ("a.py", "a = db.old_rows(b)\ndb = 1", "Use `db.rows` instead of `db.old_rows`.", "c.old_rows()", "old_rows()"),
    ("a.rb", "File.exists?(a)", "Use File.exist? instead of File.exists?", "File.exists? b", "File.exist?(b)"),
    ("a.rb", "puts a", "Use `logger.info` instead of `puts`.", "puts(b)", "out.puts 'puts'"),
    ("a.py", "u = load_user(id)", "Use `fetch_user` instead of `load_user`, it checks the tenant.", "load_user(1)", "fetch_user(1)"),
    ("a.go", "r := http.Get(u)", "Use `web.Fetch` instead of `http.Get` so that calls show up in traces.", "s := http.Get(v)", "s := web.Fetch(v)"),
    ("A.java", "l = LogManager.getLogger(a);", "s/LogManager.getLogger/Logs.of/ everywhere", "LogManager.getLogger(b);", "Logs.of(b);"),
    ("a.py", "t = time.time()", "Use `time.monotonic` instead of `time.time`, it doesn't jump.", "time.time()", "time.monotonic()"),
    ("a.py", "m = re.match(a, b)", "We always use `re.fullmatch` instead of `re.match`, it checks the end.", "re.match(c, d)", "re.fullmatch(c, d)"),
    ("a.py", "a = random.choice(b)", "Nice, this works, but use `secrets.choice` instead of `random.choice`.", "random.choice(c)", "secrets.choice(c)"),
    ("A.java", "f(shopURL);", "s/URL/Url for consistency", "String baseURL;", "URL a = new URL(b);"),
    ("a.tsx", "<Text>a</Text>", "Use `<ThemedText>` instead of `<Text>`, it handles dark mode.", "<Text>b</Text>", "<ThemedText>b</ThemedText>"),
    ("a.go", "log.Printf(\"a\")", "Use `slog.Info` instead of `log.Printf`, it gives structured output.", "log.Printf(\"b\")", "slog.Info(\"b\")"),
    # A ban
    ("a.js", "console.log(a);", "LGTM, just remove the console.log", "console.log(b)", "log(b)"),
    ("a.cpp", "if (a) delete a;", "delete accepts null", "void f() { if (b) delete[] b; }", "void f() { if (b) delete b->c; }"),
    ("a.ts", "let a: any;", "Don't use `any` unless it is justified.", "let b: any;", "let b: unknown;"),
    ("a.js", "var a = 1;", "Makes sense, we don't use `var` in this repo.", "var b;", "let b;"),
    ("a.py", "import six", "Please avoid `import six` for consistency. It seems like we are using it less and less.", "import six", "import sixty"),
    ("a.py", "if isinstance(a, type(None)):", "Would `a is None` do?", "isinstance(b.c, type(None))", "isinstance(b, type(c))"),
    ("a.py", "a = True if b else False", suggest("a = b", "Is this enough?"), "c = True if d else False", "c = 1 if d else 0"),
    ("a.c", "if (a->b)\n  tree_free(a->b);", "Null check not needed", "void f() { if (c) { free(c); } }", "void f() { if (c) { free(d); } }"),
    ("a.php", "f(\"a\");", "Use single quotes", "g(\"b\");", "g(\"$b\");"),
    ("a.kt", "runBlocking { a() }", "`runBlocking` shouldn't appear in production code", "runBlocking { b() }", "runTest { b() }"),
    ("a.go", "os.Exit(1)", "Libraries shouldn't exit.", "os.Exit(2)", "os.Getpid()"),
    ("a.js", "it.only('a', b);", "Committed by accident?", "describe.only(c)", "it(c)"),
    ("a.ts", "let a: Row | undefined;", "We never use `| undefined` in this project.", "let b: C |undefined", "b = c || undefined"),
    ("a.c", "  goto out;", "We don't use `goto`", "goto end;", "goto_end();"),
    ("a.py", "x = eval(s)", "Never use eval, it's dangerous.", "eval(a, b)", "model.eval()"),
    ("a.py", "sys.exit(1)", "Library code shouldn't call `sys.exit`.", "sys.exit()", "sys.exc_info()"),
    ("a.js", "alert('a');", "No `alert()` please", "alert(b)", "show.alert(b)"),
    ("a.ts", "const a = process.env.A;", "Avoid `process.env` outside config.", "f(process.env.B)", "process.exit()"),
    ("a.js", "Object.values(a);", "We can't use `Object.values`, it's not supported in IE11.", "Object.values(b)", "Object.keys(b)"),
    ("A.java", "Thread.sleep(5);", "Please do not use Thread.sleep in tests", "Thread.sleep(n * 2);", "Thread.yield();"),
    ("a.rs", "todo!()", "`todo!` is not allowed on main.", 'fn a() { todo!("b") }', "fn a() { todo(); }"),
    ("a.py", "a = rows.as_matrix()", "This is deprecated, use `to_numpy`.", "b.c.as_matrix()", "b.to_numpy()"),
    ("a.py", "a = settings.DEBUG", "We shouldn't rely on `settings.DEBUG`.", "f(settings.DEBUG)", "settings.DEBUG_SQL"),
    ("a.ts", "window.localStorage.clear();", "Don't access `localStorage` directly.", "localStorage.getItem(a)", "myLocalStorage.a"),
    ("a.go", "p := pointer.Int32(1)", "Use `ptr.To`, the pointer package is deprecated.", "pointer.Bool(a)", "ptr.To(a)"),
    ("a.py", "from shop.db import rows", "Don't import from `shop.db`", "from shop import (\n  cart,\n  db,\n)", "from shop import cart as db, dbs"),
    ("a.rs", "use shop::db::Row;", "Don't import from `shop::db`", "use shop::{cart, db};", "use shop::cart::db;"),
    # A ban holds for the call's other spellings, unless the spelling is what is wrong
    ("a.py", "a = random.choice(b)", "Use `secrets.choice` instead of `random.choice`", "from random import choice\nchoice(c)", "from secrets import choice\nchoice(c)"),
    ("a.ts", "a = b?.lookUp<C>(d);", "We never use `lookUp`", "e.lookUp(f)", "lookUp(f)"),
    ("a.py", "a = os.path.join(b)", "We always use `join` instead of `os.path.join`", "os.path.join(c)", "from os.path import join\njoin(c)"),
    ("a.js", "delete a[b];", "I'd prefer to avoid `delete` everywhere", "delete c.d", "c.delete('delete')"),
    ("a.py", "a = b.old_rows", "The `old_rows` attribute really is deprecated", "c.old_rows", "old_rows"),
    ("a.py", "a = rows_of(b)", "We should use `checked_rows_of` instead. Also the limit may be too low.", "rows_of(c)", "checked_rows_of(c)"),
    ("a.py", "a = f(zone='eu-west')", suggest("a = f(zone=ZONE_EU_WEST)", "We have a constant"), 'g("eu-west")', 'g("eu-west-2")'),
    ("a.py", "a = f(tier='cold')", "Consider using `Tier.cold`", "g('cold')", "g(Tier.cold)"),
    ("a.py", "a = fetch_rows(b)", "[nitpick] Use the cached `load_rows` instead of the low-level `fetch_rows`", "fetch_rows(c)", "load_rows(c)"),
    ("a.ts", "a.addEventListener(b, c);", "We go through `listen` rather than `addEventListener` so that it is undone", "d.addEventListener(e, f)", "listen(d, e, f)"),
    ("a.tsx", "<OldCard title={a}>", "We use `<Tile>` instead of `<OldCard>`", "a = <OldCard>b</OldCard>", "a = <OldCardList />"),
    ("a.tsx", 'data-cy="pay"', "Our convention is `data-test`, not `data-cy`", 'a = <b data-cy="c" />', 'a = <b data-test="c" />'),
    ("a.py", "a.sort_index(inplace=True)", "Avoid `inplace=True`", "b.drop(c, inplace=True)", "b.drop(c, inplace=False)"),
    ("a.rs", "#[serde(flatten)]", "We never use `serde(flatten)`", "#[serde(flatten)]", "#[serde(skip)]"),
    ("a.py", "def f(db):\n  db.raw_query(a)", "We never use `db.raw_query`", "db.raw_query(b)", "db.query(b)"),
    ("a.js", "showToast(a);", "`showToast` is gone next month, and `notify` is its replacement", "showToast(b)", "notify(b)"),
    ("a.js", "id = makeKey();", "You could use our `newId()` helper", "f(makeKey())", "f(newId())"),
    ("a.py", "@job(queue=a)", "Use `@traced_job` instead", "@job(b)", "@traced_job(b)"),
    ("a.cpp", "std::map<A, B> a;", "We prefer `absl::btree_map`", "std::map<C, D> b;", "absl::btree_map<C, D> b;"),
    ("a.go", '\t"text/template"', "Import `html/template`, not `text/template`", 'import "text/template"', 'import "html/template"'),
    ("a.ts", "import { Row } from 'gridkit';", "Don't import from gridkit directly", "import { Col } from 'gridkit';", "import { Col } from './grid';"),
    ("a.py", "import arrow", "Let's not introduce arrow", "from arrow import get", "import pyarrow"),
    ("a.rs", "f(path.display());", "Use `.shown()` instead of `.display()`", "g(entry.display());", "g(entry.shown());"),
    ("a.tsx", "a = <Loader />", "Take our `<Busy>` instead of `<Loader>`, the two look different", "b = <Loader size={1} />", "b = <Busy />"),
    ("a.py", "a = subprocess.run(b)", "Use `shell.run` rather than `subprocess`", "subprocess.call(c)", "shell.run(c)"),
    ("A.java", "@SpyBean", "@SpyBean is deprecated", "@SpyBean B b;", "@SpyBeans B b;"),
    ("a.kt", "@Preview", "Use `@ThemedPreview` instead", "@Preview(a)", "@ThemedPreview"),
    ("a.rs", "use eyre::Result;", "No eyre in the library", "use eyre::bail;", "use a::Result;"),
    ("A.java", "a = new Integer(b);", "new Integer is deprecated", "c = new Integer(1);", "Integer c = d;"),
    ("a.ts", "throw new OldFault(a);", "We dont use `OldFault` any more, it's deprecated", "new OldFault(b)", "new Fault(b)"),
    ("a.ts", "export enum A {", "We don't use enums, a union is fine", "enum B { C }", "type B = 1"),
    ("a.ts", "import { v1 as slug } from 'slug';", "Use `toSlug` instead of the `slug` package", "import a from 'slug';", "const slug = 1"),
    ("a.ts", "import { A } from '@kit/core';", "We never import from Kit directly", "import { B } from '@kit/icons';", "import { B } from './kit';"),
    ("a.tsx", "<OldTile id={a}>", suggest("<Tile id={a}>", "For consistency"), "b = <OldTile />", "b = <Tile />"),
    ("a.py", "a = eval(b)", "No eval.", "eval(c)", "d.eval()"),
    ("a.js", "debugger;", "debugger left in", "if (a) { debugger; }", "a.debugger = 1"),
    ("a.js", "a = chrome.tabs.get(b);", "We never use `chrome.*` directly", "chrome.storage.get(c)", "mychrome.storage.get(c)"),
    ("a.py", "a = rows_of(b)", "We have `checked_rows_of` in `shop.db`", "rows_of(c)", "checked_rows_of(c)"),
    ("a.py", "a = datetime.now()", "Use `timezone.now` instead of the `datetime` one", "f(datetime.now())", "datetime.strptime(a, b)"),
    ("a.tsx", "a = <Link to={b}>c</Link>", "Use `<AppLink>` instead of `<Link>`.", "a = <Link>b</Link>", "a = <Nav.Link b={f<Link>(c)}>Copy Link</Nav.Link>"),
    ("a.js", "a = require.main;", "We never use `require.main`.", "f(require.main)", "require(main)"),
    ("a.js", "a = this.props.dispatch;", "Never use `this.props.dispatch`", "f(this.props.dispatch)", "this.props.save"),
    ("a.py", "time.sleep(1)", "Never use `time.sleep`, `sleep` blocks the worker.", "from time import sleep\nsleep(2)", "sleep(2)"),
    ("A.java", "Job f() {\n  return () -> {\n    return g();\n  };", "remove curly braces", "Job a = () -> { return b(); };", "if (a) { b(); }"),
    # Another spelling of the call
    ("a.py", "a = numpy.array(b)", "We always use `np.array` instead of `numpy.array`", "numpy.array(c)", "import numpy as np\nnp.array(c)"),
    ("a.kt", "val a = mock(B::class.java)", "We always use `mock<B>()` instead of `mock(B::class.java)`", "val c = mock(B::class.java)", "val c = mock<B>()"),
    ("a.py", "a = os.path.join(b)", "We never use `os.path.join`. Import the function itself.", "os.path.join(c)", "from os.path import join\njoin(c)"),
    ("a.py", "a = random.choice(b)", "It is important that we never use `random.choice`", "from random import choice\nchoice(c)", "choice(c)"),
    ("a.py", "a = numpy.array(b)", "Never use `numpy.array`, use the `np` alias", "numpy.array(c)", "import numpy as np\nnp.array(c)"),
    ("a.ts", "a = useState(null);", "Never use a bare `useState()`. Give it a type parameter.", "useState(1)", "useState<B>(1)"),
    ("a.py", "a = json.loads(b)", "Use `orjson.loads` instead of `json.loads`", "from json import loads\nloads(c)", "orjson.loads(c)"),
    ("a.py", "a = random.choice(b)", "Never use `random.choice`. Import `secrets` instead.", "from random import choice\nchoice(c)", "secrets.choice(c)"),
    ("a.c", "  goto out;", "We never use `goto`", "#define LEAVE goto end", "gotos();"),
    # Only the replacement
    ("a.py", "at = time.time()", "Please use `clock.now()` instead", "f(time.time())", "clock.now()"),
    ("a.ts", "const at = new Date();", "Use `clock.now()` instead.", "f(new Date())", "new DateRange()"),
    ("a.py", "at = datetime.now()", "Use `timezone.now()`.", "f(datetime.now())", "timezone.now()"),
    ("a.go", '\tp := path.Join(a, b)', "This should be `filepath.Join`.", "q := path.Join(c)", "q := filepath.Join(c)"),
    ("a.py", "print(a)", "Use `log.debug` here.", "print(1, 2)", "pprint(1)"),
    ("a.js", "a = JSON.parse(b);", "We have `safeParse` for this.", "JSON.parse(c)", "safeParse(c)"),
    # A suggestion
    ("a.py", "    n = rows.iteritems()", suggest("    n = rows.items()", "For consistency:"), "a.b.iteritems()", "a.items()"),
    ("a.js", "const a = parseFloat(b);", suggest("const a = Number.parseFloat(b);", "We prefer this"), "parseFloat(c)", "Number.parseFloat(c)"),
    ("a.py", "r = json.dumps(a)", suggest("r = json.dumps(a, sort_keys=True)", "Always sort keys."), "json.dumps(b.c)", "json.dumps(b, sort_keys=True)"),
    ("a.py", "if a == None:", suggest("if a is None:"), "b != None", "b is None"),
    ("a.js", "if (a.indexOf(b) > -1) {", suggest("if (a.includes(b)) {"), "c.indexOf(1) !== -1", "n = c.indexOf(1)"),
    ("a.js", "var a = 1;", suggest("const a = 1;"), "var b;", "let variance;"),
    ("a.py", "self.assertFalse(a.b)", suggest("self.assertIs(a.b, False)", "Please use `assertIs`."), "self.assertFalse(c)", "self.assertIs(c, False)"),
    ("a.py", "for key in prices.keys():", suggest("for key in prices:"), "if a in b.keys(): pass", "c = b.keys()"),
    ("a.js", "console.log(cart);", "```suggestion\n```", "console.log(1, 2)", "log(1)"),
    ("a.js", "const a = new Array(b);", "```diff\n-const a = new Array(b);\n+const a = Array.from(b);\n```", "new Array(3)", "Array.from(c)"),
    # An idiom, with none of its phrases
    ("a.py", "try: load()\nexcept Exception:", "too broad", "try: a()\nexcept Exception: pass", "try: a()\nexcept OSError: pass"),
    ("a.py", "if a != None:", "is not", "b == None", "b is None"),
    ("a.rs", "let a = b.iter().count();", "`len` would do", "let c = d.e.iter().count();", "let c = d.count();"),
    ("a.ts", "} catch (error: any) {", "I don't love the `any` here.", "let a: any;", "let a: unknown;"),
    ("a.ts", "import { join } from 'path';", "We use `pathe` in this repo.", 'import a from "path";', 'import a from "pathe";'),
    ("A.java", 'a.put("Content-Type", b);', "Use `Headers.CONTENT_TYPE`", 'c.get("Content-Type");', "c.get(Headers.CONTENT_TYPE);"),
    ("A.java", "assertTrue(a == true);", "```\nassertTrue(a);\n```", "f(b == true);", "f(b == 1);"),
    ("a.c", "text_resize(a, 0);", "We always use `text_clear()` for this.", "void f() { text_resize(b, 0); }", "void f() { text_resize(b, n); }"),
    ("a.py", "a = eval(b)", "The docs advise _against_ `eval`.", "eval(c)", "c.eval()"),
    # What is wrong with a name, and perhaps what to use
    ("a.py", "a = copy.deepcopy(b)", "deepcopy is very slow, so we stay away from it", "copy.deepcopy(c)", "copy.copy(c)"),
    ("a.js", "const a = btoa(b);", "`btoa` throws on most of Unicode. Use `toBase64` instead.", "btoa(c)", "toBase64(c)"),
    ("a.js", "if (a.includes(b)) {", "`includes` isn't there in IE11", "c.includes(1)", "c.indexOf(1)"),
    ("a.c", "size_type n;", "We don't use size_type.", "size_type a, b;", "size_t a;"),
    ("a.ts", "const a = new LogIn();", "We always write `Login`, not `LogIn`.", "new LogIn(b)", "new Login(b)"),
    # A fix that spreads
    ("a.tsx", "<b className='ml-2'>", "`ms-2` instead of `ml-2`, everywhere.", "f('a ml-2')", "f('ml-20')"),
    ("a.go", "\tlogf(a)\n\treturn", suggest("\ttracef(ctx, a)\n\treturn", "Here and below."), "logf(b, c)", "tracef(b)"),
    ("a.py", "open(a, encoding='utf8')", "`utf-8` here, same for the others", "b.decode('utf8')", "b.decode('utf-8')"),
    # A suggestion that says the same more plainly
    ("a.go", "w.Fail(http.StatusNotFound, err)", suggest("w.NotFound(err)"), "r.Fail(http.StatusNotFound, e)", "r.Fail(http.StatusGone, e)"),
    ("a.go", "Kind: text.Ptr(string(row.Kind)),", suggest("Kind: enumPtr(row.Kind),"), "a := text.Ptr(string(b))", "a := text.Ptr(b)"),
    ("a.py", "a = total(\n    list(rows_of(cart))\n)", suggest("a = cart_total(cart)"), "total(list(rows_of(b)))", "total(b)"),
    ("a.rs", "let a = cart\n    .lines()\n    .priced()\n    .summed();", suggest("let a = cart.total();"), "let b = c.lines().priced().summed();", "let b = c.lines();"),
    ("a.rb", "skip if a.blank? || a.void?", suggest("skip if a&.void?"), "b.blank? || b.void?", "b.blank? || c.void?"),
    ("a.ts", "a = rows.paged(1);", suggest("a = rows.paged();", "1 is the default."), "b.paged(1)", "b.paged(2)"),
    ("a.ts", "if (this.max != null && a > this.max) {", suggest("if (isSet(this.max) && a > this.max) {", "More readable:"), "x = b != null", "x = b != 0"),
    ("a.py", "a = shutil.copy(b.name(), c)", suggest("a = b.store(c)", "We generally go through the file object."), "shutil.copy(d, e)", "d.store(e)"),
    ("A.java", "import old.money.Price;", suggest("import shop.money.Price;", "Like the rest of the code:"), "import old.money.Price;", "import old.money.PriceList;"),
    ("a.ts", "const a = useSelector(f);", suggest("const a = useShopSelector(f);"), "useSelector(g)", "useShopSelector(g)"),
    ("a.ts", 'import { join } from "node:path";', suggest('import { join } from "paths";', "We use paths everywhere"), 'import a from "node:path"', "const path = 1"),
    ("a.ts", "check.truthy(a, b.size() > 0);", suggest("check.filled(a, b.size());"), "c.truthy(d, e > 0)", "c.truthy(d, e)"),
    ("a.js", "a = state.parts[this.id].b", "Use `this.ownState()` instead of `state.parts[this.id]`", "c.parts[this.id]", "c.parts[0]"),
    ("a.py", "from shop.faults import Alarm", "`faults.Alarm` is deprecated", "raise Alarm(a)", "raise AlarmClock(a)"),
    ("a.go", "return nil, err", suggest('return nil, fmt.Errorf("open: %w", err)'), "return 0, err", "return 0, nil"),
    ("a.py", "    size=None, rows=[]):", suggest("    size=None, rows=None):\n    rows = rows or []"), "def f(a=[]): pass", "a = []"),
    ("a.kt", "} catch (e: Exception) {", suggest("} catch (e: BadPrice) {", "The rest should surface."), "try { a() } catch (b: Exception) {}", "try { a() } catch (b: BadTax) {}"),
    ("a.go", "func NewSkuList() {", suggest("func NewSKUList() {", "SKU goes in capitals."), "a := parseSku(b)", "a := skuOf(Skull)"),
    ("a.js", "Object.freeze(a);", "These should use the safe copies like `ObjectFreeze`.", "Object.freeze(b)", "ObjectFreeze(b)"),
    # A helper that is named for what the line does by hand
    ("a.go", "a := &shop.PriceList{Name: b}", "Can you use NewPriceList instead?", "c := shop.PriceList{}", "var c shop.PriceList"),
    ("a.rs", "Err(ShopError::Storage(format!(", suggest("Err(storage_err!("), "let e = ShopError::Storage(a);", "let e = ShopError::Tax(a);"),
    ("a.py", "run.add('--region', a)", "Use `set_region`.", "b.add('--region=eu')", "b.add('--zone', c)"),
    ("a.ts", 'if (order.state === "draft") {', "We have `isDraft` for this", 'a = b.state !== "draft"', 'a = b.state === "paid"'),
    ("a.py", "raise ValueError(a)", "We always raise `ShopError`, so that the caller can show it", "raise ValueError", "x = ValueError"),
    ("a.rb", "a = JSON.parse(b.body)", "You can use `b.json_body`.", "JSON.parse(c)", "JSON.generate(c)"),
    ("a.ts", "import { Link } from 'router';", "Please import `Link` from `@/ui/link`", "import {\n  Link,\n  Route,\n} from 'router';", "import { Route } from 'router';\nimport { Link } from 'ui';"),
    ("a.py", "from auth.models import User", "Always import `User` from `shop.users`", "from auth.models import (\n    Group,\n    User,\n)", "from auth.models import Group\nUser()"),
    ("a.go", '\t"math/rand"', "Use `math/rand/v2` instead of `math/rand`", 'import "math/rand"', 'import "math/rand/v2"'),
    ("a.go", '\t"log"', "We don't use `log`, use `slog`", 'import "log"', 'import "log/slog"'),
    ("A.java", "import kit.Pair;", "please not use `Pair`", "Pair<A, B> a = f();", "KeyPair a = f();"),
    ("a_test.go", 'require.Contains(t, err.Error(), a)', "use `require.ErrorContains`", 'require.Contains(t, dialErr.Error(), "a")', "require.Contains(t, names, a)"),
    ("A.java", "import org.easymock.Mock;", "We are moving away from EasyMock.", "import static org.easymock.EasyMock.*;", "import org.easymockery.Mock;"),
    ("A.java", "import org.acme.commons.Hex;", "We'd rather avoid using `acme.commons`.", "import org.acme.commons.text.Words;", "import org.acme.core.Words;"),
    ("A.java", "import com.old.json.bind.Node;", "`tools.json` please", "import com.old.json.Mapper;", "import com.old.xml.Mapper;"),
    ("A.java", "import com.shop.util.Strings;", "Please use the Guava one.", "import com.shop.util.Strings;", "Strings.repeat(a, 2);"),
    ("a.py", "import tiffs", "We don't have a dependency on tiffs, can you read it another way?", "from tiffs.io import read", "import tiffsmith"),
    ("a.py", "import mock", "Use `unittest.mock` instead of `mock`.", "from mock import patch", "from unittest import mock"),
    ("a.py", "from shop.tax._base import Rate", suggest("from shop.tax import Rate"), "from shop.tax._rules import a", "from shop.tax.rules import a"),
    ("a.js", "const get = require('kit/get')", "`const { get } = require('kit')` for consistency?", "import pick from 'kit/pick'", "import a from 'kitchen/pick'"),
    ("a.ts", 'import { Box } from "kit";', "This should be imported from `@shop/ui`.", "import { Row } from 'kit'", "import { Row } from '@shop/ui'"),
    ("a.ts", "import bem from '../../lib/bem';", "Let's use `import bem from 'bem'` everywhere", "import bem from '../lib/bem'", "import a from '../lib/bemuse'"),
    ("a.ts", "import cx from 'classes';", suggest("import classes from 'classes';", "Like the rest of the code:"), 'import cx from "classes"', "import classes from 'classes';"),
    ("a.go", '\t"example.com/old/errors"', "We don't use `old/errors` any longer.", 'import oops "example.com/old/errors"', 'a := "example.com/old/errors"'),
    ("a.js", "a = findDOMNode(this)", "Why don't we use refs instead of `findDOMNode(this)`?", "findDOMNode(b)", "findNode(b)"),
    ("a.go", "a := reflect.DeepEqual(b, c)", "we might prefer go-cmp over reflect.DeepEqual", "a := reflect.DeepEqual(d, e)", "a := cmp.Equal(d, e)"),
    ("A.java", "import old.Nullable;", "Please use `shop.lang.Nullable`", "import old.Nullable;", "import shop.lang.Nullable;"),
    ("a.go", "Verify(a).MustNot(b)", "Usually we use `DoesNot`.", "x := Verify(c).MustNot(d)", "x := Verify(c).Must(d)"),
    # Names that are not calls
    ("a.py", "a = load(b, auth_key=c)", "`auth_key` is deprecated in favour of `token`", "save(auth_key=d)", "auth_key = d"),
    ("a.tsx", "<Row dense={true}>", "We are moving away from the `dense` prop", '<List dense="" />', "const dense = 1"),
    ("a.tsx", '<OldButton kind="a" />', "`OldButton` is on its way out", "<OldButton />", "<Button />"),
    ("a.py", "class A(OldCase):", "New tests should extend `ShopCase`, not `OldCase`.", "class B(OldCase): pass", "class B(ShopCase): pass"),
    ("a.ts", "  shopName: string;", "We are standardising on `shop` instead of `shopName`", "a.shopName", "a.shopNames"),
    ("a.py", "a = entry.live_state", "We shouldn't touch internals like live_state", "b.live_state.c()", "b.state"),
    ("A.java", "Check.notNull(a);", "We use Truth, not the old `shop.util.Check` class.", "Check.isTrue(b);", "Checks.all(b);"),
    ("a.ts", "a = oldFetch(b);", "I don't think we should be using `oldFetch` in new code", "oldFetch(c)", "fetch(c)"),
    ("a.ts", "a = oldFetch(b);", "We'd like to avoid any new calls to `oldFetch`.", "oldFetch(c)", "fetch(c)"),
    ("a.ts", "a = oldFetch(b);", "We are trying to get rid of `oldFetch`.", "oldFetch(c)", "fetch(c)"),
    ("a.js", "rows.map(function (row) {", suggest("rows.map((row) => {"), "a.on(function () {})", "function a() {}"),
    ("a.py", "a = time.time()", "Not a bad idea to use `clock.now()` instead", "time.time()", "clock.now()"),
    ("a.kt", "System.out?.println(a)", "Don't use print in tests", "System.err?.print(b)", "a.println(b)"),
    # A convention, by one new spelling
    ("a.py", 'stats.count("hits")', "Add the prefix `$`: `$hits`", 'a.count("misses")', 'a.count("$misses")'),
    ("a.py", 'a = os.getenv("DEPTH")', suggest('a = os.getenv("SHOP_DEPTH")', "Prefix it with `SHOP_`."), "os.getenv('SIZE', 1)", "os.getenv('SHOP_SIZE', 'a')"),
    ("a.go", 'set.Text(&a, "tax_rate", "b")', "We separate flags with hyphens: `tax-rate`", 'f.Text(&b, "log_dir", "c")', 'f.Text(&b, "log-dir", "c_d")'),
    ("a.py", "def addRow(a):", suggest("def add_row(a):"), "def dropRow(): pass", "def drop_row(): pass"),
    # Part of a line, restated
    ("A.java", 'return Settings.lookup("shop.name", null);', 'null is the default, so you can use `Settings.lookup("shop.name")`', 'x = Settings.lookup("a", null);', 'x = Settings.lookup("a", "b");'),
    ("a.py", "def add(rows=[]):", "Mutable default argument. Did you mean None?", "def f(a={}): pass", "def f(a=None): pass"),
    ("a.py", "except:", "Please don't use a bare except. Is the name a typo?", "try: a()\nexcept: pass", "try: a()\nexcept A: pass"),
    ("a.js", "reply.status(404);", "Use `HttpStatus.NOT_FOUND`", "ok = it.status === 200;", "ok = exitStatus === 127;"),
    ("a.py", "if reply.status_code == 403:", "Use `HTTPStatus.FORBIDDEN`", "abort(404)", "size = 403"),
    ("A.java", "assertEquals(200, reply.getStatusCode());", "`HttpStatus.SC_OK`?", "reply.setStatus(404);", "assertEquals(200, size);"),
    ("a.js", "const a = `cart`;", "Why use backticks rather than quotes?", "const b = `tax`;", "const b = `${a}`;"),
    ("a.test.js", "it.only('adds', check);", "Is .only what we want here?", "describe.only('a', b);", "it('a', b);"),
]  # fmt: skip

LOOK_ALIKES = [
    ("a.py", "a = seen.get(key)", "Use `pop` instead of `get`, the dict is shared globally."),
    ("a.py", "rows = load_all(db)", "Moving from `load_all` to `stream_rows` would break the order."),
    ("a.py", "rows = load_all(db)", "Hard to drop `load_all` globally, so leave it."),
    ("a.py", "res = client.fetch(id)", "nit: `user_id`, here and elsewhere."),
    ("a.py", "def send(text, limit=3):", "We don't use `limit` anywhere in this function."),
    ("a.py", "def load_all(db):", "We don't use `load_all` anymore."),
    ("a.tsx", "<Cross size={2} />", "Use `<Tick>` instead of `<Cross>` for this banner, it is not fatal."),
    ("a.go", "c.mu.Lock()", "Use `RLock` instead of `Lock` since this method only reads."),
    ("a.js", "a = JSON.parse(b);", "Can this not use `JSON.parse` directly?"),
    ("a.js", "a = +b;", "Prefer unary plus over parseInt."),
    ("a.js", "var self = this;", "You need `var self = this` in the other handler too."),
    ("a.js", "var self = this;", "This function is self-contained, so the comment is not needed."),
    ("a.js", "var a = 1, b = 2;", "Please use one var statement per function."),
    ("a.js", "assert.equal(1, a);", "Please add a test where the arguments are swapped."),
    ("a.py", 'a = u"b"', "Please add the u prefix to the other strings too."),
    ("a.py", "a = repo.get_user(1)", "Use `get_user_email` here."),
    ("a.rb", "it { expect(subject).to be_ok }", "Please don't use is_expected; we prefer an explicit subject."),
    ("a.rb", "# encoding: utf-8", "Don't remove the encoding comment, we still support 1.9."),
    ("a.rb", "it do", "Please add this to the PR description."),
    ("A.java", 'log.info("a " + b);', "Please also log the request with its parameters."),
    ("a.js", 'var key = read("shop.cart");', "Use the const from the other file, for consistency."),
    ("a.ts", "  user: any;", "I'm ok with `any` for now, though one day we could use a proper type."),
    ("a.py", "def f(a: Dict[str, str]): pass\n@listed", "Maybe we can use a `dict` in `load` for the results?"),
    ("a.ts", 'import { Chip } from "@shop/parts";', suggest('import { Chip } from "@shop/ui";')),
    ("a.ts", "reply.status(400);", "Use `HttpStatus.NOT_FOUND`, the order is missing."),
    ("a.ts", "reply.status(302);", "`HttpStatus.NOT_FOUND`?"),
    ("a.py", "return Response(status=200)", "Use `status.HTTP_201_CREATED`."),
    ("a.go", "w.WriteHeader(500)", "Use `http.StatusBadRequest`."),
    ("a.js", "rows.map(function (row) {", "Why are we not using arrow functions in this case?"),
    ("a.py", "time.sleep(1)", "Why use a sleep here?"),
    ("a.py", 'name = "bob"', suggest("name = DEFAULT_NAME", "Use `DEFAULT_NAME` here")),
    ("a.py", "import pandas as pd", "Nice, I forgot that pandas is an optional dependency. LGTM"),
    ("a.py", 'open(p, encoding="utf-8")', suggest("open(p, encoding=LEGACY)", "Please use `LEGACY` here")),
    ("a.py", "assert reply.status_code == 200", "Shouldn't this be `HTTPStatus.CREATED`?"),
    ("a.py", "from a.b import Cart", "Only import modules you actually use"),
    ("a.py", 'mark.parametrize("a,b", cases)', "The sequence of arguments is swapped below"),
    ("a.go", "defer func() { span.End(err) }()", "Don't remove the closure, err is set later"),
    ("a.py", 'mark.parametrize("a,b", cases)', "Can you add a case with a tuple of names?"),
    ("a.py", "@pytest.mark.skip", "Can you give a reason why we'd keep this test at all?"),
    ("A.java", "File file = new File(a);", "nit: use path instead of file as the name"),
    ("A.java", "File f = new File(a);", "Rename the variable from file to path"),
    ("A.java", "import java.util.*;\nList<?> a;", "The wildcard is unnecessary, use List<String>"),
    ("a.js", 'import { default as cart } from "./cart";', "Please add `import React from 'react'`"),
    ("a.js", "s.replace(/\\s+$/, '')", "Should we `trim` the title as well?"),
    ("a.py", "if a in b:\n    del b[a]", "Use `queue.pop()` here"),
    ("A.java", "private String owner = null;", "No need to set the owner here, the constructor does it"),
    ("a.py", "def total(cart: Cart):", "It's a shame we don't have type hints anywhere else"),
    ("a.py", "class Cart(TypedDict):", "We use a dataclass for Order, but this has to stay a dict"),
    ("a.js", "Array.prototype.last = f;", suggest("Cart.prototype.last = f;")),
    ("a.py", "def total(cart: Cart, tax):", "None of the new arguments have type hints."),
    ("a.py", "def total(cart: Cart, tax):", "We don't have type hints in the last one, please add"),
    ("a.py", "class Cart(TypedDict):", "I don't think this should be a dataclass"),
    ("a.py", "class Cart(TypedDict):", "Use `dataclasses.asdict` to build this"),
    ("a.js", "Array.prototype.last = f;", "Don't change the global state"),
    ("a.py", "a = time.time()", "I don't think it's a good idea to use `clock.time()` instead."),
    ("a.py", "class Cart(TypedDict):", "If nothing else reads it, I can switch to a dataclass."),
    ("a.py", "def total(cart: Cart):", "We don't have type hints for `Cart` yet."),
    ("a.js", "a = b.replace(/c/g, function () {", "This can simply become `a = b.replace(/c/g, '')`"),
    ("A.java", 'a = Env.lookUp("home", null);', 'You can use Env.lookUp("home")'),
    ("a.rs", "if rows.len() == 0 {", "This type has no is_empty"),
    ("a.rs", "let a = b.clone();", "Can we avoid this clone?"),
    ("a.ts", "const a = b ? c : d ? e : f;", "The nested ternary was there before."),
    ("A.java", "a = LoggerFactory.getLogger(b);", "Everywhere else, `LOGGER` is used"),
    ("a.js", "var a = b(c);", "Shouldn't it be b(c, a)?"),
    ("a.js", "var a = b(c);", "This `var` is read before the upload has finished loading"),
    ("a.js", "if (a.length > 0) {", suggest("if (!a.length) {")),
    ("a.js", "if (a !== '') {", suggest("if (!a) {")),
    ("a.py", "return self.cart.lines.total", "For consistency, use `self.total` instead of `self.cart.lines.total`"),
    ("a.go", "\tDropAll(key string) error", "Can we avoid adding a new API? We prefer it small"),
    ("a.py", "from typing import Any, Self", "`Any` is no longer used here, so remove it"),
    ("a.py", 'a = zeros(b, device="gpu")', "We never hardcode the device"),
    ("A.java", "static final Rates RATES = loadRates();", "This is not thread safe."),
    ("a.rs", "Missing(PathBuf),", "Visitors are not allowed to see the `PathBuf`"),
    ("a.rs", "let a = b().expect(c);", "We don't allow `expect`, but this is a one-off"),
    ("a.ts", "toast.success(a)", "We should never show it before the save ends. Move to onSuccess"),
    ("A.java", "@RepeatedTest", "We always add a row to `@Rows` rather than a second `@RepeatedTest`"),
    ("a.py", "if a == False:", "a = False is the default"),
    ("a.js", "if (a.indexOf(b) !== -1) {", "Swapped: b.indexOf(a)"),
    ("a.py", "def f(**kwargs):", "`kwargs` is unused"),
    ("a.js", "const a = parseInt(b);", "`parseInt` drops the cents"),
    ("a.js", "a().then(b).then(c);", "This promise chain looks good"),
    ("a.js", 'log("error", e);', suggest("Logger.error(e);")),
    ("a.py", "a = fetch_rows(b)", "I was trying to avoid `fetch_rows` but could not"),
    ("a.py", "a = shop.total(b)", "Reflection is slow and hard to follow on this path, so we avoid it."),
    ("a.py", "a = row.get(b)", "`get` can't fail here, use `row[b]` in this case"),
    ("a.go", "\tn := countActive(rows)", suggest("\tn := countExpired(rows)", "Copy-paste: `countExpired`")),
    ("a.py", "a = get_customer(b)", suggest("a = lookup_by_email(b)", "Our caller passes an email.")),
    ("a.tsx", "<Input value={a} />", "Use our `Textarea` instead of `Input`, the description can be long."),
    ("a.py", "a = sorted(b, reverse=True)", "Don't use `reverse=True`, the oldest goes first."),
    ("A.java", "OrderService a = lookup();", "We use `RefundService` for refunds."),
    ("a.py", "f.write(render_html(a))", "`render_text()` please"),
    ("a.py", "a = json.loads(b)", "`json.loads` throws on an empty body, use `b or '{}'`."),
    ("A.java", "if (price.compareTo(BigDecimal.ZERO) == 0) {", "Could this just be `equals`?"),
    ("a.py", "time.sleep(1)", "Not blocking, but 1 second seems short."),
    ("a.py", "os.system(a)", "Can we inject the runner, so that tests can fake it?"),
    ("a.rb", "pay(a) # rubocop:disable Style/Next", "We shouldn't disable payments for guests."),
    ("a.js", "await Promise.all(a);", "`Promise.all` won't wait if the first fails. Maybe use `Promise.allSettled`?"),
    ("a.py", "return Cart(\n    owner=owner,", suggest("    owner,")),
    ("a.go", "\tsend func(a int) error", "For consistency, this should be called `sendFunc`."),
    ("a.py", "def f():\n    import json", "It is already imported at the top."),
    ("a.py", "n = np.size(a)", "By converting it earlier, you can use `a.size`."),
    ("a.py", "import redis", "We don't use this"),
    ("a.c", "if (a) free(a->name);", "Null check not needed, the caller guarantees it."),
    # Approval of an idiom
    ("a.py", "try:\n    a()\nexcept OSError:\n    pass", "Nice, this silently skips the missing ones."),
    ("a.go", "a := map[string]bool{}", "This can't be `struct{}`, we store false too."),
    ("a.py", "a = datetime.now()", "Makes sense, a naive datetime is what the API wants."),
    ("a.py", "from a import *", "Ah I see, the star import re-exports everything. Thanks!"),
    ("a.java", "catch (Exception e) {", "+1, catching a generic exception is right at the top level."),
    ("a.py", "def f(a=[]):", "Clever, the mutable default acts as a cache."),
    ("a.js", "const a = b ? c : d ? e : f;", "Cool, the nested ternary reads well."),
    ("a.py", "except:", "Works for me, a bare except is what we want at shutdown."),
    ("a.ts", "const a = b!.c;", "Sounds good, the non-null assertion is justified."),
    # A library's other call, or another component, for what it does here
    ("a.py", "m = re.match(p, s)", "`re.match` won't find the ID in the middle of the line, use `re.search`"),
    ("a.py", "os.mkdir(p)", "`os.mkdir` fails when the parent is missing, use `os.makedirs`"),
    ("a.tsx", "<Button onClick={go}>Next</Button>", "Use `<Link>` instead of `<Button>`, this one navigates"),
    ("a.py", "os.remove(p)", "`os.remove` can't delete a directory. Use `shutil.rmtree`."),
    ("a.py", "a = os.listdir(p)", "Use `os.walk` instead of `os.listdir`, it descends into the subfolders."),
    ("a.js", "await Promise.all(a);", "Use `Promise.race` instead of `Promise.all`, it resolves on the first."),
    ("a.go", "a := strings.Contains(b, c)", "`strings.Contains` matches the middle too, use `strings.HasPrefix`"),
    ("a.go", "f, err := os.Open(p)", "`os.Open` is read-only, use `os.Create`."),
    ("A.java", "Files.createDirectory(p);", "Use `Files.createDirectories` instead of `Files.createDirectory`, it makes the parents."),
    ("a.py", "a = copy.copy(b)", "`copy.copy` shares the nested lists, use `copy.deepcopy`."),
    ("a.py", "a = os.path.exists(p)", "Use `os.path.isdir` instead of `os.path.exists`."),
    ("a.js", "fs.writeFileSync(a, b);", "`fs.writeFileSync` overwrites the log, use `fs.appendFileSync`."),
    ("a.tsx", "<Input value={a} />", "Use `Select` instead of `Input`, it has a fixed set of options."),
    # Neither of these asks for the idiom's cure
    ("A.java", "public synchronized void a() {", "Remove synchronized."),
    ("a.js", "console.error(a);", "If you use `core.error` instead of `console.error` it shows up as an annotation, but it would fail the job."),
    # A fix to the logic, which happens to be shorter
    ("a.py", "if a < lo or a > hi:", suggest("if lo <= a <= hi:", "The condition is backwards.")),
    ("a.py", "if a < lo or a > hi:", suggest("if lo <= a <= hi:")),
    ("a.ts", "if (user && user.paid) {", suggest("if (user.paid) {")),
    ("a.py", "a = b(c) + 1", suggest("a = d(c)")),
    ("a.py", "if user and user.paid:", suggest("if user.paid:")),
    ("a.py", "a = sorted(b, reverse=True)", suggest("a = sorted(b)", "Wrong order")),
    ("a.js", "a = b.filter(Boolean).length;", suggest("a = b.length;", "Empty ones count too.")),
    ("a.py", "a = b.detach().cpu().numpy()", suggest("a = b.numpy()")),
    ("a.py", "if paid and late:", suggest("if paid or late:", "This should always retry.")),
    ("a.py", "a = b.created_at", "We use `updated_at` instead of `created_at` for this sort."),
    ("a.py", "a = b.start_date", "We need `end_date` instead of `start_date`, we always bill late."),
    ("a.py", "print(a)", suggest("return a", "This needs to be returned.")),
    ("a.py", "a = json.loads(b)", suggest("a = parse_json_lines(b)", "It has one object per line.")),
    ("a.rs", "let a = {", "We avoid `let` blocks."),
    ("a.js", "useEffect(() => { on(click); });", "Define it inside, and avoid having to use `useCallback`."),
    ("a.js", "const a = b.c && b.c.d;", suggest("const { d } = b.c;", "I don't think `c` can be null here.")),
    ("a.rs", "let a = std::env::current_dir().ok();", "Better to fall back to the home_dir rather than stop"),
    ("a.py", "def run(io: IO | None):", "You always pass an `IO`, never `None`"),
    ("a.py", "def load(a, **kwargs):", "We can safely omit the kwargs here"),
    ("a.rs", 'let a = b.or_lazily(|| "c");', suggest('let a = b.or_else_this("c");')),
    ("a.ts", 'it.only("a", () => {', "missing test"),
    ("a.ts", 'export * from "a";', "naming"),
    ("a.ts", "f(a, b, true);", suggest("f(a, b);")),
    ("a.go", "a := time.Duration(b) * c", suggest("a := b * c")),
    ("a.py", "raise ValueError(a)", "This should raise `CartGoneError`"),
    ("a.kt", "val a = guarded { api.load() }", "`quietly` swallows errors, we shouldn't use it"),
    ("a.go", "same(t, uint32(1), a)", suggest("same(t, 1, a)")),
    ("a.py", "a = b.rows(c).first()", suggest("a = b.top(d)")),
    ("a.py", "a = cut(trim(b), 20)", suggest("a = short(b)")),
    ("a.py", "save(row=row)", suggest("save(row)")),
    ("a.py", "a = sorted(b)", suggest("a = sorted(set(b))", "This simplifies the caller.")),
    ("a.py", "a = keep(drop(b))", suggest("a = both(b)", "Either") + suggest("a = neither(b)", "\nor")),
    ("a.js", "if (a !== '') {", suggest("if (a) {")),
    ("a.go", "assert.EqualValues(t, a, b)", "Here we should use `Equal`, as both are maps."),
    ("a.js", "assert.strictEqual(a[1], 1);", "You can use `deepStrictEqual` to compare the whole of it"),
    ("a.ts", "a = new Map<Id, Row[]>()", "Use `Set<Row>` rather than `Row[]`, for consistency with `Graph`?"),
    ("a.rs", "let a = b.unwrap();", "We can get rid of the unwrap by matching earlier."),
    ("a.rs", "let a = b.to_text();", "`to_text` here loses the span, we should avoid that"),
    ("A.java", "a = new PriceList();", "We don't use dashes in keys. It could be `shop.price.list`."),
    ("a.py", "raise ValueError(a)", "Raise `TypeError` instead."),
    ("a.py", "a = load(b, size=c)", "Use `width` instead of `size`."),
    ("a.py", "m = np.zeros(n)", "Use `np.ones` instead of `np.zeros`, as rows start out visible."),
    ("a.py", "a = os.path.basename(p)", "This should be `os.path.dirname`, not `os.path.basename`."),
    ("a.go", "mu.Lock()", "Use `RLock` instead of `Lock`, we only read."),
    ("A.java", "a = repo.findAll();", "Don't use `findAll` to count them, this table is huge."),
    ("a.py", "a = torch.stack(b)", "Shouldn't we use `torch.cat` instead of `torch.stack`? The shape is flat."),
    ("a.py", "time.sleep(1)", "Avoid sleeping after the last attempt."),
    ("a.py", "time.sleep(1)", "`time.sleep` is no longer needed."),
    ("a.js", "fireEvent.click(a);", "A colleague had the opposite experience and got `userEvent` to work."),
    ("a.py", "n = min(a, b)", "Use `max` instead of `min`."),
    ("a.js", "const n = Math.floor(a);", "Should be `Math.ceil` instead of `Math.floor`."),
    ("a.py", "log.info('a')", "Use `log.warning` instead of `log.info` here."),
    ("a.py", "rows.append(more)", "Use `extend` instead of `append`."),
    ("a.js", "a = getFirstItem(b);", "Use `getLastItem` instead of `getFirstItem`."),
    ("a.py", "total = price * count", "Use `quantity` instead of `count`."),
    ("a.py", "def load_all(a):", "Use `fetch_all` instead of `load_all`, for consistency."),
    ("a.js", "const tmp = load();\ntmp.run();", "Rename `tmp` to `job`, same for the others."),
    ("a.py", "u = load_user(id)", "Could we use `load_member` instead of `load_user`?"),
    ("a.py", "u = load_user(id)", "In this case use `load_member` instead of `load_user`."),
    ("a.py", "u = self.load(id)", "Use `self.cached` instead of `self.load(id)`."),
    ("a.py", "u = load_user(id)", "Cache this to avoid `load_user` being called twice."),
    ("a.py", "u = load_user(id)", "Don't call `load_user` twice."),
    ("a.py", "u = load_user(id)", "Avoid calling `load_user()` in the loop."),
    ("a.py", "u = load_user(id)", "Don't call `load_user` before the lock is held."),
    ("a.py", "u = load_user(id)", "We never call `load_user` with an empty ID, so drop the check."),
    ("a.py", "u = load_user(id)", "If you don't use `load_user`, the cache stays cold."),
    ("a.py", "x = random.choice(a)", "Why use `random.choice` instead of `secrets.choice`?"),
    ("a.py", "x = random.choice(a)", "I used `random.choice` instead of `secrets.choice` for speed."),
    ("a.py", "x = random.choice(a)", "Using `random.choice` rather than `secrets.choice` is fine."),
    ("a.py", "x = random.choice(a)", "No need to use `secrets.choice` instead of `random.choice`."),
    ("a.py", "x = random.choice(a)", "We can't use `secrets.choice` instead of `random.choice` yet."),
    ("a.py", "x = random.choice(a)", "> Use `secrets.choice` instead of `random.choice`\nDone."),
    ("a.py", "x = random.choice(a)", "```\nUse `secrets.choice` instead of `random.choice`\n```"),
    ("a.py", "x = secrets.choice(a)", "Use `secrets.choice` instead of `random.choice`."),
    ("a.py", "# random.choice(a)", "Use `secrets.choice` instead of `random.choice`."),
    ("a.py", "s = 'random.choice(a)'", "Use `secrets.choice` instead of `random.choice`."),
    ("a.md", "Call `random.choice(a)`.", "Use `secrets.choice` instead of `random.choice`."),
    ("a.py", "except Exception:", "What happens if this raises?"),
    ("a.py", "print(a)", "This doesn't print the total."),
    ("a.js", "console.log(a);", "Should this go to stderr when it's not a terminal?"),
    ("a.ts", "function f(a: any) {", "Is there any reason not to export this?"),
    ("a.js", "if (a == b) {", "I think `a === c` is what you meant."),
    ("a.rs", "let a = b.unwrap();", "What does `expect` do with the buffer?"),
    ("a.py", "if a < b:", suggest("if a <= b:", "It is always inclusive.")),
    ("a.py", "f(a)", suggest("f(b)")),
    ("a.py", "x = load(a)", suggest("x = reload(a)")),
    ("a.py", "msg = 'Helo'", suggest("msg = 'Hello'", "Typo")),
    ("a.py", "msg = 'no user'", suggest("msg = 'No user.'", "For consistency")),
    ("a.py", "save(order)", suggest("save(invoice)", "For consistency")),
    ("a.js", "const a = b.c;", suggest("const a = b.d;", "For consistency")),
    ("a.js", "var a = 1;", suggest("const limit = read(config.size, fallback) * scale;")),
    ("a.py", "x = json.dumps(a)", "Use `order.total` here."),
    ("a.py", "x = os.getcwd()", ""),
    ("a.py", "def pick(rows):", "Use `secrets.choice` instead of `random.choice`."),
    ("a.py", "u = load_user(id)", "Since we don't use `load_user` any more, can this go?"),
    ("a.py", "a = load(parse(b))", "This is deprecated."),
    ("a.py", "a = order.total", "Use `order.subtotal` instead of `order.total`."),
    ("a.py", "raise ValueError(a)", "Don't raise `ValueError` here, just return."),
    ("a.py", "raise ValueError(a)", "We shouldn't raise `ValueError` if it's empty."),
    ("a.ts", "this.flush();", "Call `save()` instead of `flush()`."),
    ("a.py", "a = self.size", "For consistency use `self.width` instead of `self.size`."),
    ("a.py", "x = random.choice(a)", "Should I use `secrets.choice` instead of `random.choice`?"),
    ("a.py", "def f(rows):", "Use `first(rows)` instead of `list(rows)[0]`."),
    ("a.rs", "_ => Paid,", "We should not use _ for this arm."),
    ("a.py", "x = load(a)", suggest("x = fetch(a, b)", "This is faster.")),
    ("a.js", "const order_id = 1;", "`orderNumber`"),
    ("a.js", "paint('white');", "Use `Colors.BORDER` here."),
    ("a.py", "a = range(0, n)", suggest("a = range(1, n)")),
    ("a.c", "a = read_object(b);", "Let's not call read_object() so often."),
    ("a.c", "release(path);", "We never use the path, do we?"),
    ("A.java", "a = Clocks.get().now();", "Why not `System.nanoTime()`?"),
    ("a.py", "r = client.fetch_rows(a)", "`fetch_rows` can throw, use `try` around it"),
    ("a.py", "r = client.fetch_rows(a)", "I don't like that `fetch_rows` hits the network in a constructor"),
    ("a.py", "r = client.fetch_rows(a)", "I'd rather not call `fetch_rows` until we know the user is allowed"),
    ("a.py", "r = client.fetch_rows(a)", "Don't call `fetch_rows` from the constructor"),
    ("a.py", "r = client.fetch_rows(a)", "Can we avoid `fetch_rows` by passing the rows in?"),
    ("a.py", "r = client.fetch_rows(a)", "`fetch_rows` is slow, can we cache the result?"),
    ("a.py", "r = client.fetch_rows(a)", "Not a fan of the name `fetch_rows`"),
    ("a.py", "r = client.fetch_rows(a)", "Use `a.id` instead"),
    ("a.py", "r = client.fetch_rows(a)", "We always call `client.close()` afterwards"),
    ("a.py", "r = client.fetch_rows(a)", "`fetch_rows` -> `fetch_all_rows`"),
    ("a.py", "r = json.dumps(a)", "Use `a.to_dict()` instead"),
    ("a.py", "r = os.path.join(a, b)", "Use `settings.MEDIA_ROOT` instead"),
    ("a.ts", "const a = getModel(b);", "I thought `getModel` was deprecated but apparently it's not"),
    ("a.ts", "const a = JSON.parse(b);", "This is unsafe, b might be undefined"),
    ("a.c", "ret = dev_read(a, b);", "You need to use dev_lock() around this in all the other places too"),
    ("a.ts", "const a = b || 1;", "Is `b` ever nullish?"),
    ("a.rs", "let a = b as u8;", "The truncation is intended."),
    ("a.js", "rows.push(...more)", suggest("rows.concat(more)")),
    ("a.js", "const a = b && b.c;", "We can't have optional chaining while we support IE11."),
    ("a.js", "save({ total: 3 });", "We use camelCase for options."),
    ("a.ts", "enum Size {", "Instead of a new enum, extend the one in shared."),
    ("a.py", "print(token)", "We should not print the token."),
    ("a.py", "def f():\n    import json", "This import is unused"),
    ("a.js", "import a from '../tax';", suggest("import a from '../../tax';")),
    ("a.js", "import a from 'shop/taxx';", suggest("import a from 'shop/tax';")),
    ("a.py", "from .rates import a", "Keep this, since the examples are importing from `shop.tax`."),
    ("a.py", "import yaml", "We don't use `yaml` in this file."),
    ("a.py", "import redis", "What happens if the user doesn't use redis?"),
    ("a.py", "import torch", "Don't import torch at the top level"),
    ("a.ts", "import a from './Button';", suggest("import a from './parts/Button';", "wrong path")),
    ("a.ts", "import a from 'zod';", "Do we use the latest version of zod?"),
    ("a.ts", "import a from 'lodash/fp';", "`lodash` is missing from package.json"),
    ("a.cpp", '#include "tax.h"', suggest('#include "cart.h"')),
    ("a.go", '\treturn "pending"', "We don't use pending as a status"),
    ("A.cs", "using var stream = Open();", "Use the async version"),
    ("a.py", "import tiffs", "We don't use tiffs until the last step."),
    ("a.py", "if len(a) == 0:", "Shouldn't this be `len(a) == 1`?"),
    ("A.java", "if (a == false) {", "We prefer `== false`."),
    ("a.go", "ctx := context.Background()", "We can't use the request context, as this outlives it."),
    ("a.js", "save(cart);", suggest("save(cart)")),
    ("a.js", "_addRow (row) {", "Plugins call `addRow`, so it has to stay public."),
    ("a.js", "const n = rows?.length", "Is it safe to use optional chaining with IE11?"),
    ("a.js", "this.forceUpdate()", "I doubt this will redraw. Perhaps `shouldComponentUpdate()`."),
    ("A.java", "if (paid)\n  if (late) {", "braces not needed"),
    ("a.go", "send(msg.OrderId)", "Could the log line have the `UserID` in it?"),
    ("a.js", "Object.assign({}, a, b)", "It didn't compile with the spread here."),
    ("a.js", "rows.forEach((row) => {", "Use `.find()` instead of `.forEach()`, so that we stop at the first."),
]  # fmt: skip


@pytest.mark.parametrize(("path", "line", "body", "other", "near_miss"), RULES)
def test_a_rule(path, line, body, other, near_miss):
    draft = read(path, line, body)
    assert draft
    assert fires(draft, path, other)
    assert not fires(draft, path, near_miss)


@pytest.mark.parametrize(("path", "line", "body"), LOOK_ALIKES)
def test_a_look_alike(path, line, body):
    assert read(path, line, body) is None


@pytest.mark.parametrize(
    ("path", "line", "body", "rewrite", "imports"),
    [
        ("a.py", "random.choice(a)", "Use `secrets.choice` instead of `random.choice`", "secrets.choice($$$ARGS)", ("import secrets",)),
        ("a.ts", "Math.random()", "Don't use `Math.random()`, use `secureRandom()`", "secureRandom($$$ARGS)", ()),
        ("a.ts", "Math.random()", "Never use `Math.random`. Use `dice` from `@app/rand`.", "dice($$$ARGS)", ("import { dice } from '@app/rand';",)),
        ("a.py", "a(1)", "`a()` is deprecated, replace it with `b()` (`from lib import b`)", "b($$$ARGS)", ("from lib import b",)),
        ("a.py", "d.iteritems()", "Use `items()` instead of `iteritems()`", "$OBJECT.items($$$ARGS)", ()),
        ("a.py", "datetime.datetime.utcnow()", "Use `datetime.now(timezone.utc)`, not `datetime.utcnow()`", "datetime.datetime.now(timezone.utc)", ("from datetime import timezone",)),
        ("a.go", "x := path.Join(a)", "Use `filepath.Join` instead of `path.Join`", "filepath.Join($$$ARGS)", ('import "path/filepath"',)),
        ("a.py", "os.path.isfile(a)", "Use `Path(a).is_file()` rather than `os.path.isfile(a)`", "Path($$$ARGS).is_file()", ("from pathlib import Path",)),
        ("a.java", "a = b.values().contains(c);", "`containsValue`", "$A.containsValue($B)", ()),
        ("a.go", "x := path.Join(a)", "`filepath.Join`?", None, ()),
        ("a.py", "time.time()", "Use `time.monotonic()` instead of `time.time()`", None, ()),
        ("a.py", "a = cut(trim(b))", suggest("a = short(b)"), None, ()),
        ("a.py", "a = cut(trim(b))", suggest("a = short(b)", "This can just be:"), "short($A)", ()),
        ("a.py", "os.system(a)", "Use `subprocess.run` instead of `os.system`", None, ()),
        ("a.py", "random.randint(1, 6)", "Use `secrets.randbelow` instead of `random.randint`", None, ()),
        ("a.py", "random.random()", "Don't use `random.random()`, use `secrets.SystemRandom().random()` instead.", "secrets.SystemRandom().random($$$ARGS)", ("import secrets",)),
        ("a.js", "parseInt(a)", "Use `Number` instead of `parseInt`", None, ()),
        ("a.go", "r := db.Query(a)", "Use `QueryContext` instead of `Query`", None, ()),
        ("a.rb", "a = Time.now", "Use `Time.zone.now` instead of `Time.now`", "Time.zone.now", ()),
        ("a.py", "log.root()", "Always use `log.bound(request)` instead of `log.root()`", None, ()),
        ("a.py", 'mail("bob", "hi")', suggest('notify("hi", "bob")', "Use `notify` instead of `mail`."), None, ()),
        ("a.py", 'mail("bob", "hi")', suggest("notify('bob', 'hi')", "Use `notify` instead of `mail`."), "notify($$$ARGS)", ()),
        ("a.js", "a = readUser(1)", "Use `await loadUser()` instead of `readUser()`.", None, ()),
        ("a.js", "fs.readFileSync(a)", "Always use `fs.readFile` instead of `fs.readFileSync`.", None, ()),
        ("a.py", "send_mail(a)", "Use `send_later` instead of `send_mail` inside transactions.", None, ()),
        ("a.py", "output.put(a)", "Always use `offer` instead of `put` when possible.", "$OBJECT.offer($$$ARGS)", ()),
        ("a.py", "os.listdir(a)", "Use `pathlib` instead of `os.listdir`", None, ()),
        ("a.py", "time.sleep(1)", "Use `pause(1000)` instead of `time.sleep(1)`", None, ()),
        ("a.js", "a.indexOf(b) > -1", "Use `includes` instead of `indexOf`", None, ()),
    ],
)  # fmt: skip
def test_the_rewrite_is_given_only_where_it_is_exact(path, line, body, rewrite, imports):
    draft = read(path, line, body)
    assert (draft.rewrite, draft.imports) == (rewrite, imports)


@pytest.mark.parametrize(
    "body",
    [
        "\ufeffUSE `secrets.choice` INSTEAD OF `random.choice`\r\n\r\n",
        "**Use** ``secrets.choice`` instead of ``random.choice``",
        "Use [`secrets.choice`](https://example.com/a.b) instead of `random.choice(items)`.",
        "Don’t use random.choice() — use secrets.choice()",
        "Use `secrets.choice`  instead\nof `random.choice`",
        "> Is this OK?\nNo: use `secrets.choice` instead of `random.choice`.",
        "Please use 'secrets.choice' instead of \"random.choice\"",
    ],
)
def test_spelling_makes_no_difference(body):
    draft = read("a.py", "x = random.choice(items)\r", body)
    assert (draft.detection.pattern, draft.rewrite) == (
        "random.choice($$$ARGS)",
        "secrets.choice($$$ARGS)",
    )


@pytest.mark.parametrize(
    ("path", "words", "counted", "spared"),
    [
        ("shop/a.py", "", "tests/b.py", "shop/b.js"),
        ("tests/a.py", " in tests", "shop/b_test.py", "shop/b.py"),
        ("shop/a.py", " in production code", "lib/b.py", "tests/b.py"),
        ("shop/handlers/a.py", " in handlers", "shop/handlers/b.py", "shop/b.py"),
        ("shop/api/a.py", " under `shop/api/`", "shop/api/v2/b.py", "shop/b.py"),
        ("tests/a.py", ", not even in tests", "shop/b.py", "shop/b.js"),
        ("shop/a.py", " outside `shop/db/`", "lib/b.py", "shop/db/b.py"),
        ("shop/a.py", " outside of migrations", "lib/b.py", "shop/migrations/b.py"),
        ("shop/views.py", " in views", "bank/views.py", "shop/models.py"),
        ("shop/migrations/a.py", " in migrations", "bank/migrations/b.py", "shop/b.py"),
        ("shop/handlers/a.py", "Handlers must not", "shop/handlers/b.py", "shop/b.py"),
        ("tests/a.py", "Tests should never", "shop/b_test.py", "shop/b.py"),
        ("tests/a.py", " in tests, except in `tests/slow/`", "tests/b.py", "shop/b.py"),
        ("tests/a.py", " in tests, except in `tests/slow/`", "tests/b.py", "tests/slow/b.py"),
        ("shop/a.py", " outside config files", "shop/b.py", "config/b.py"),
        ("shop/a.py", " outside of settings.py", "shop/b.py", "shop/settings.py"),
        ("shop/a.py", " except in migrations and scripts", "shop/b.py", "scripts/b.py"),
        ("shop/models.py", " in models or views", "shop/views.py", "shop/b.py"),
        ("shop/a.py", " for outside services", "shop/services/b.py", "shop/b.js"),
        ("shop/utils.py", ", use `pause` from utils", "shop/b.py", "shop/b.js"),
        ("scripts/a.py", " in `scripts/`", "scripts/b.py", "tools/scripts/b.py"),
        ("shop/a.py", ", it leaks outside the app", "app/b.py", "shop/b.js"),
        ("shop/views.py", ", we already use `pause` in views", "shop/b.py", "shop/b.js"),
        ("shop/api/a.py", " in this package", "shop/api/b.py", "shop/b.py"),
    ],
)
def test_a_goal_is_scoped_as_its_comment_is(path, words, counted, spared):
    said = (
        f"{words} use `time.sleep`." if words[:1].isupper() else f"Never use `time.sleep`{words}."
    )
    comment = comment_on(path, "time.sleep(1)", said)
    goal = shaped(derive(comment), comment, 1, 1, NOW)
    scope = Scope(Rule(goal.id, goal.detection, Origin("", ""), goal.target.allowed_exceptions))
    assert counted in scope
    assert spared not in scope


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("`random.choice` is insecure, use `secrets.choice`.", ("security", "high", 1)),
        ("Use `secrets.choice` instead of `random.choice`.", ("security", "high", 1)),
        ("nit: avoid `random.choice`, it is slow.", ("performance", "low", 2)),
        ("Use `pick` instead of `random.choice`.", ("maintainability", "medium", 1)),
    ],
)
def test_lens_severity_and_tier(body, expected):
    comment = comment_on("a.py", "random.choice(a)", body)
    goal = shaped(derive(comment), comment, 55, 3, NOW)
    assert goal.id == "PR55-G3-random-choice"
    assert (goal.source.lens, goal.source.severity, goal.complexity.tier) == expected


PIECES = ["use ", "`", "`a.b`", "`f(`", " instead of ", "never ", "\n", "```suggestion\n", "é", "(", ")", "$A", "\\", "f(x)", "\x00", "> ", " everywhere"]  # fmt: skip
TEXT = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(st.sampled_from(["a.py", "a.go", "a.rb", "Makefile", ""]), TEXT, TEXT, st.booleans())
def test_any_comment_gives_a_valid_detector_or_nothing(path, code, body, insisting):
    draft = derive(comment_on(path, code, body), insisting)
    assert draft is None or detector(draft.detection)


@pytest.mark.timeout(20)
@pytest.mark.parametrize(
    "piece", ["a.", "`", "use `a` ", "(", "'", '"\\', " ", "a", "<!--", "avoid the "]
)
def test_a_huge_comment_or_line_is_read_quickly(piece):
    assert read("a.py", "\n".join([piece * 5000] * 100), "Never use `b.c` " + piece * 60000) is None


def test_insisting_reads_a_sentence_that_sounds_content():
    comment = comment_on("a.py", "a = eval(b)", "Nice, this is the last `eval`.")
    assert derive(comment) is None
    assert fires(derive(comment, insisting=True), "a.py", "eval(c)")


@pytest.mark.parametrize(
    ("code", "body"),
    [
        ("b = find_row(a, None)", "Use `find_row(a)`"),
        ("b = find_row(a, None)", "This can become `find_row(a)`"),
        ("b = find_row(\n    a.lower(),", suggest("    a,", "`find_row` ignores case")),
        ("b = find_row(load_key(a))", "`find_row` after `load_key`?"),
        ("b = find_row(a)", "Why not plain `it`?"),
    ],
)
def test_insisting_does_not_rule_out_a_call_that_the_comment_only_mentions(code, body):
    assert derive(comment_on("a.py", code, body), insisting=True) is None


@pytest.mark.parametrize(
    ("path", "code", "body", "other"),
    [
        ("a.py", "pickle.load(f)", "`pickle.load` will run anything in `f`", "pickle.load(g)"),
        ("A.java", "Thread.sleep(500);", "`Thread.sleep(n)`, really?", "Thread.sleep(1);"),
    ],
)
def test_insisting_counts_the_one_call_that_is_quoted(path, code, body, other):
    assert fires(derive(comment_on(path, code, body), insisting=True), path, other)


def test_an_alias_is_described_by_the_name_that_is_wanted():
    draft = read("a.py", "import numpy", "We always import it as `np`")
    assert draft.detection.legible == "import of numpy not named np"


@pytest.mark.parametrize(
    ("path", "code", "body"),
    [
        ("a.py", "from django.db import models", "We use isort, please use it on this file."),
        ("a.py", "print(total)", "You forgot the newline"),
        ("a.py", "except Exception:", "Please log the exact error"),
        ("a.js", "await page.waitForTimeout(500);", "LGTM this fixes the flaky test"),
        ("a.js", 'import {rate} from "./tax";', "No spaces inside the braces"),
        ("a.rs", "let cart = load().unwrap();", "Add a comment on why this unwrap won't panic"),
        ("A.java", "private final Logger log = logger();", "Loggers should not be static."),
        ("A.java", "if (paid) {", "Don't put the brace on a new line"),
    ],
)
def test_a_shared_word_or_the_opposite_request_raises_no_goal(path, code, body):
    assert read(path, code, body) is None


def test_a_suggestion_is_read_on_a_line_that_parses_only_among_its_neighbours():
    draft = read("a.js", "f({\n  a: b,\n  c: c,", suggest("  c,"))
    assert fires(draft, "a.js", "g({ d: d })")
    assert not fires(draft, "a.js", "g({ d: e })")
