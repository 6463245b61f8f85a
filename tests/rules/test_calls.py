"""A ban on a call holds however the call is spelt, and a fix keeps the spelling."""

# ruff: noqa: E501

import pytest

from core.config import Config
from core.errors import Invalid
from core.goals.goal import Remediation
from core.goals.remediation.rewriting.rewrite import Rewriter
from core.rules.detect import detector
from core.rules.rule import Detection, Origin, Rule
from core.rules.scope import language_of
from core.rules.source import Source
from core.tree import Overlay


def detection(path, call, any_spelling=True):
    pattern = f"{call}($$$ARGS)"
    return Detection(pattern, "ast-grep", language_of(path), any_spelling=any_spelling)


def count(path, call, code, any_spelling=True):
    finder, source = detector(detection(path, call, any_spelling)), Source(path, code)
    return len(finder.find(source)) if finder.may_fire(source) else 0


def fixed(path, call, rewrite, code, *imports):
    rule = Rule("G1", detection(path, call), Origin("", ""))
    remediation = Remediation(rewrite=rewrite, imports_required=imports)
    done = Rewriter(rule, remediation, Config(), Overlay({})).file(path, code.encode())
    return done.content.decode(), done.obstacle


SPELLINGS = [
    ("a.ts", "$OBJECT.old", "a?.old(1)"),
    ("a.ts", "$OBJECT.old", "a.old?.(1)"),
    ("a.ts", "$OBJECT.old", "if (!a.old<B>(1)) {}"),
    ("a.tsx", "old", "const a = old<Map<B, () => C>>(1)"),
    ("a.ts", "old", "await old<{\n  a: B;\n}>(1)"),
    ("a.js", "fs.old", "import { a, old } from 'node:fs';\nold(1)"),
    ("a.js", "fs.old", 'const { old: b } = require("fs");\nb(1)'),
    ("a.kt", "$OBJECT.old", "val a = b?.old(1)"),
    ("a.kt", "$OBJECT.old", "val a = b.old<C>(1) { d }"),
    ("a.kt", "old", "val a = old { b }"),
    ("a.swift", "$OBJECT.old", "let a = b?.old { c }"),
    ("a.cs", "$OBJECT.Old", "var a = b?.Old<C>(1);"),
    ("a.php", "$OBJECT->old", "<?php $a?->old(1);"),
    ("a.cpp", "std::old", "void f() { std::old<A>(1); }"),
    ("a.rs", "$OBJECT.old", "fn f() { a.old::<B>(1); }"),
    ("a.rs", "$OBJECT.old", "fn f() { assert!(a.old(1)); }"),
    ("a.rs", "mem::old", "fn f() { std::mem::old(1); }"),
    ("a.rs", "std::mem::old", "use std::{fmt, mem};\nfn f() { mem::old(1); }"),
    ("a.rs", "std::mem::old", "use std::mem::old as b;\nfn f() { b(1); }"),
    ("A.java", "Lists.old", "import static a.b.Lists.old;\nclass A { int a = old(1); }"),
    ("a.py", "old", "old(a for a in b)"),
    ("a.py", "random.old", "from random import *\nold(1)"),
    ("a.py", "os.path.old", "from os import *\npath.old(1)"),
    (
        "A.java",
        "Lists.old",
        "import static a.Lists.*;\nimport static b.C.*;\nclass A { int a = old(1); }",
    ),
    ("a.kt", "Lists.old", "import a.Lists.*\nval a = old(1)"),
    ("a.rs", "std::fs::old", "use std::{fs::*, io};\nfn f() { old(1); }"),
    ("a.py", "random.old", "from random import a, old\nold(1)"),
    ("a.py", "random.old", "from random import (\n  a,  # (b)\n  old as c,\n)\nc(1)"),
    ("a.py", "random.old", "import random as r\nr.old(1)"),
    ("a.py", "os.path.old", "from os import path\npath.old(1)"),
    ("a.py", "datetime.old", "datetime.datetime.old(1)"),
    ("a.py", "datetime.datetime.old", "from datetime import datetime\ndatetime.old(1)"),
    ("a.py", "time.old", "from time import a, \\\n  old\n# Wait for it.\nold(1)"),
    ("a.py", "numpy.old", "import os, numpy as np\nnp.old(1)"),
    ("a.js", "fs.old", "import * as files from 'fs';\nfiles.old(1)"),
    ("a.py", "app.clock.old", "from app import clock as c\nc.old(1)"),
    ("a.py", "random.old", "from random import old\n[*old(1)]"),
    ("a.ts", "old", "a = b ?? !!old<B>(1)"),
    ("a.kt", "old", "val a = b ?: old<B>(1)"),
    ("a.kt", "Lists.old", "import a.Lists as L\nval a = L.old(1)"),
    ("a.rs", "A::default", "fn f() { g!(A::default()); }"),
    ("a.js", "console.old", "console?.old(1)"),
    (
        "a.rs",
        "std::fs::old",
        "use std::{io::{Read, Write}, fs::{self, File}};\nfn f() { g!(fs::old(1)); }",
    ),
]
OTHER_CALLS = [
    ("a.ts", "old", "a?.old(1); a.\n  old<B>(1); function old<B>(c) {}; new old<B>(1); 'old<B>(1)'"),
    ("a.ts", "$OBJECT.old", "f(...old(1)); class A { old<B>(c) {} } // a?.old(1)"),
    ("a.js", "fs.old", "import fs from 'fs'; import { old } from 'memfs';\nold(1)"),
    ("a.go", "old", "func f() { a.\n\told(1) }"),
    ("a.kt", "old", "fun old(a: B) { c.old { d } }"),
    ("a.rs", "std::fs::old", "use std::io; use tokio::fs;\nfn f() { fs::old(1); }"),
    ("a.rs", "std::fs::old", "use std::fs::File;\nuse tokio::fs;\nfn f() { fs::old(1); }"),
    ("a.rs", "old", "made! { fn old(a: B) {} struct old { a: B } }"),
    ("a.py", "random.old", "from numpy.random import old\nold(1)\nnp.random.old(1)"),
    ("a.py", "random.old", "from random import a as old\nold(1)"),
    ("a.py", "random.old", "def f():\n  from random import old\ndef g():\n  from numpy import old\n  old(1)"),
    ("a.py", "time.old", "from time import old\ndef f(old=old): old(1)"),
    ("a.js", "fs.old", "// import { old } from 'fs'\nconst { old } = require('fs').promises;\nold(1)"),
    ("a.ts", "$OBJECT.old", "class A { f() { this.#old(1) } }"),
    ("A.java", "old", "class A { int a = b.<C>old(d. // e\n old(1)); }"),
    ("a.py", "random.old", "from .random import old\nold(1)"),
    ("A.java", "Objects.equals", "import static java.util.Objects.*;\nclass A { boolean a = equals(b); }"),
    ("a.rs", "std::fs::old", "use net::*;\nfn f() { old(1); }\nmod tests { use std::fs::*; }"),
    ("a.py", "random.old", "from .random import *\nold(1)"),
    ("a.py", "random.old", "from random import *\nfrom numpy.random import *\nold(1)"),
    ("a.py", "random.old", "from random import *\nfrom dice import old\nold(1)"),
    ("a.py", "random.old", "from random import *\ndef old(a): ...\nold(1)"),
    ("A.java", "Lists.old", "import a.*;\nimport a.Lists.*;\nclass A { int a = old(1); }"),
    ("a.rs", "std::fs::old", "use std::io::*;\nuse std::fs::File;\nfn f() { old(1); }"),
    ("a.py", "numpy.old", "import jax.numpy as jnp\njnp.old(1)"),
    ("a.py", "yaml.old", "from app.utils.yaml import old\nold(1)"),
    ("a.js", "path.old", "import { old } from './path';\nold(1)"),
    ("a.js", "fs.old", "import { old } from 'fs';\nconst a = function old() { old(1) }"),
    ("A.java", "Math.old", "import static a.Math.old;\nclass A { int old(B b) { return old(b); } }"),
    ("a.kt", "Lists.old", "import a.Lists.old\nfun old(a: B) {}\nval a = old(1)"),
    ("a.rs", "std::fs::old", "use std::fs::old;\nmod t { fn old(a: B) {} fn g() { old(1); } }"),
    ("a.rs", "std::fs::old", "use std::fs::old;\nfn g() { let old = |a| a; old(1); }"),
    ("a.swift", "$OBJECT.old", 'let a = b.old["c"]\nlet d: E = .old(1)'),
    ("a.ts", "old", "old`a ${b}`"),
    ("a.rs", "any", "#[cfg(any(a, b))]\nfn f() {}"),
    ("a.py", "random.old", "from random import old as a\nold(1)\nclass a(B): ..."),
]  # fmt: skip


@pytest.mark.parametrize(("path", "call", "code"), SPELLINGS)
def test_another_spelling_counts_only_on_request(path, call, code):
    assert count(path, call, code) == 1
    assert count(path, call, code, any_spelling=False) == 0


@pytest.mark.parametrize(("path", "call", "code"), OTHER_CALLS)
def test_a_namesake_does_not_count(path, call, code):
    assert count(path, call, code) == 0


@pytest.mark.parametrize("path", ["a.ts", "a.kt", "a.swift", "a.cs"])
def test_each_call_counts_once(path):
    assert count(path, "$OBJECT.old", "var a = b.old(c?.old(1))?.old(d.old());") == 4


@pytest.mark.parametrize(
    ("path", "call", "new", "before", "after"),
    [
        ("a.ts", "$OBJECT.old", "$OBJECT.now", "a?.old(b.old(/* c */ d?.old<E>()))", "a?.now(b.now(/* c */ d?.now<E>()))"),
        ("a.kt", "old", "Jobs.now", "val a = old(1) { b }", "val a = Jobs.now(1) { b }"),
        ("a.rs", "$OBJECT.old", "$OBJECT.now", "fn f() { assert!(a.old(1)); }", "fn f() { assert!(a.now(1)); }"),
        ("a.py", "os.path.old", "os.path.now", "from os import path\npath.old(1)", "from os import path\npath.now(1)"),
        ("a.py", "old", "now", "old(a for a in b)", "now(a for a in b)"),
    ],
)  # fmt: skip
def test_a_fix_changes_only_the_name(path, call, new, before, after):
    assert fixed(path, call, f"{new}($$$ARGS)", before) == (after, None)


def test_a_fix_adds_no_import_that_the_spelling_does_not_need():
    code = "from os import path\npath.old(1)"
    after = fixed("a.py", "os.path.old", "os.path.now($$$ARGS)", code, "import os")
    assert after == (code.replace("old", "now"), None)


def test_a_fix_swaps_the_import():
    code = "from random import choice\n\nchoice(a)\n"
    after = fixed("a.py", "random.choice", "secrets.choice($$$ARGS)", code, "import secrets")
    assert after == ("import secrets\n\nsecrets.choice(a)\n", None)


@pytest.mark.parametrize(
    ("path", "call", "rewrite", "code"),
    [
        ("a.py", "os.path.old", "os.path.now($$$ARGS)", "from os.path import old\nold(1)"),
        ("a.py", "os.path.old", "os.now($$$ARGS)", "from os import path\npath.old(1)"),
        ("a.ts", "$OBJECT.old", "now($OBJECT, $$$ARGS)", "a?.old(1)"),
        ("a.ts", "$OBJECT.old", "", "a?.old(1);"),
        ("a.py", "datetime.today", "datetime.date.today($$$ARGS)", "datetime.datetime.today()"),
    ],
)
def test_a_spelling_that_the_rewrite_does_not_fit_is_left_and_named(path, call, rewrite, code):
    assert fixed(path, call, rewrite, code) == (code, "spelling")


@pytest.mark.parametrize(
    ("path", "call", "code"),
    [("a.ts", "$OBJECT.old", "rows\n  .paid()\n  ?.old(1)"), ("a.kt", "Jobs.old", "Jobs\n  .old(1) { a }")],
)  # fmt: skip
def test_an_instance_is_the_whole_call_however_it_is_wrapped(path, call, code):
    [found] = detector(detection(path, call)).find(Source(path, code))
    assert (found.start, found.end) == (0, len(code))


def test_a_call_in_a_macro_is_on_its_own_line():
    source = Source("a.rs", "fn f() { vec![\n  a(),\n  b.old(1),\n]; }")
    [found] = detector(detection("a.rs", "$OBJECT.old")).find(source)
    assert (found.line, found.end_line) == (3, 3)


@pytest.mark.timeout(20)
def test_an_import_in_every_function_is_counted_quickly():
    assert count("a.py", "os.old", "def f():\n  import os\n  os.old(1)\n" * 5000) == 5000


@pytest.mark.timeout(20)
def test_a_minified_file_is_counted_quickly():
    assert count("a.js", "$OBJECT.old", "a?.old(1);" + "f(1);g(2,3);" * 60_000) == 1


def test_only_a_call_has_spellings():
    with pytest.raises(Invalid, match="one call"):
        detector(Detection("$A == None", "ast-grep", "python", any_spelling=True))
