"""A detector for a call, a type or a keyword that the comment names and the hunk uses."""

import re
import sys
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from core.goals.extraction.draft import Draft
from core.goals.extraction.hunk import Hunk, bare
from core.goals.extraction.vocabulary import words
from core.goals.extraction.wording import Ask, Force
from core.rules.rule import Detection

_DOT = r"(?:\??\.|::|->)"
CHAIN = rf"[A-Za-z_$][\w$]*(?:{_DOT}[A-Za-z_]\w*)*"
WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"  # in a name
_NAME = (
    rf"(?:await |new )?(?P<lead>[.@]|->)?(?P<chain>(?:(?<!new ){CHAIN}\(\)\.)?{CHAIN}[!?]?)"
    r"(?:\((?P<args>.*)\))?"
)
_RECEIVER = {"field": "receiver", "regex": "."}
_TAG = r"\B<"  # and not the start of type arguments
_NOTHING = r"""[(,]\s*(0|""|'')\s*\)"""  # as the last argument
_NUMBERS = r"((u?int|float)\d* ?){2}"  # Go's types, whose conversions look like calls
_NO_BRACKETS = ("ruby", "bash", None)  # a call needs none there, or there is no grammar


class Name(Struct, frozen=True):
    """`a.b(c)`, as a comment writes it."""

    chain: str
    lead: str = ""
    args: str | None = None

    @property
    def parts(self) -> list[str]:
        return re.split(_DOT, self.chain)

    @property
    def last(self) -> str:
        return self.parts[-1]

    @property
    def qualified(self) -> bool:
        return len(self.parts) > 1


class Use(Struct, frozen=True):
    """How the hunk writes a name."""

    chain: str  # with the module or class that it is taken from
    on: str = ""  # the dot, if it is a method of some value
    before: str = ""  # `new`, `@`, or a component's `<`
    called: bool = False
    empty: bool = False  # it is called without arguments
    generic: bool = False  # it is given type arguments
    block: bool = False  # it is given a block, and no brackets


def name_in(term: str) -> Name | None:
    found = re.fullmatch(_NAME, re.sub(r"^(?:\w+(?:::\w+)*)?#(?=\w)", ".", term))
    if not found or re.search(r"\)\s*[^\s,)]", found["args"] or ""):
        return None
    args = found["args"] and re.sub(r"^(\.\.\.|…)$", "", found["args"].strip())
    return Name(found["chain"], found["lead"] or "", args)


def named(hunk: Hunk, ask: Ask) -> Iterator[Draft]:
    old, new = name_in(_pointed_at(hunk, ask)), name_in(ask.new)
    if not old or "(" in (old.args or "") or (new and new.chain in (old.chain, "async")):
        return
    if old.last[0].isupper() and hunk.language != "go" and not hunk.has(re.escape(old.chain)):
        old = Name(old.last, args=old.args)  # a class, which the code has without its package
    if new and old.qualified and old.parts[:-1] == new.parts[:-1] and old.parts[0] in hunk.defined:
        old, new = (Name(it.last, ".", it.args) for it in (old, new))  # any value's method
    telling = old.qualified or words_in(old.last)[1:]
    code = [hunk.code[at] for at in (hunk.every if telling and not ask.guessed else hunk.meant)]
    if ask.force >= Force.RULE and not ask.new:
        code += map(bare, hunk.replaced)
    use = next(filter(None, (_use(old, line, hunk) for line in code if old.chain in line)), None)
    obeyed = use and new and use.chain == new.chain  # `Number.parseInt` for `parseInt`
    if use and not obeyed and ask.force + _weight(hunk, use, new) >= 2:
        if _is_about_its_argument(hunk, old, new):
            written = f"{old.chain}({old.args})"
            detection = Detection(rf"\b{re.escape(written)}", pattern_description=written)
            yield Draft(written, detection, f"`{ask.new}`" if ask.new else "")
        for detection, rewrite in _detectors(hunk, old, use, new):
            name = f"{use.before} {use.chain}"
            rewrite = None if ask.guessed and not use.empty else rewrite
            # `reset(a)` for `resize(a, 0)` says nothing of other sizes.
            nothing = ask.guessed and re.search(_NOTHING, hunk.text(hunk.focus))
            if nothing and detection.engine == "ast-grep" and not detection.rule:
                detection = replace(detection, rule={"regex": _NOTHING})
            if detection.pattern == f"{old.chain}($$$ARGS)" and not new:
                rewrite = _around_the_argument(old, ask.new)
            yield Draft(name, detection, f"`{ask.new}`" if ask.new else "", rewrite)


def _is_about_its_argument(hunk: Hunk, old: Name, new: Name | None) -> bool:
    """`of(null)` and `#[serde(untagged)]` say nothing of other arguments."""
    args = old.args or ""
    fixed = args.isalpha() and (args in words("constants") or hunk.has(rf"#\[{old.last}\({args}"))
    return bool(fixed) and not (new and new.args == args)


def _around_the_argument(old: Name, new: str) -> str | None:
    """The comment shows where it goes: `Path(a).is_file()` for `isfile(a)`."""
    name = old.args or ""
    once = name.isidentifier() and re.findall(r"\w+", new).count(name) == 1
    return new.replace(f"({name})", "($$$ARGS)") if once and f"({name})" in new else None


def _pointed_at(hunk: Hunk, ask: Ask) -> str:
    """ "This is deprecated" names the commented line's call, if it has just one."""
    line = " ".join(hunk.code[at] for at in hunk.focus)
    if ask.old.lower() not in words("pronouns"):
        alike = re.search(rf"(?i)(?<=\.){ask.old}(?=\()", line) if ask.old.isalpha() else None
        return alike[0] if alike and ask.old not in line else ask.old
    calls = {*re.findall(rf"(?<=@){CHAIN}|{CHAIN}(?=!?\()", line)} - words("operators")
    if len(calls) != 1 or ask.force < Force.RULE:
        return ""
    call = Name(calls.pop())
    return call.chain if is_library(call.parts[0], hunk.language) or "@" in line else call.last


def is_famous(call: str, language: str | None) -> bool:
    head = Name(call).parts[0]
    module = head in words("libraries") or (head.islower() and is_library(head, language))
    known = call in words("builtins") or Name(call).last in words("methods") or call == "Date"
    return known or (module and head != call)


def is_library(name: str, language: str | None) -> bool:
    """It means the same in every file."""
    stdlib = language == "python" and name in sys.stdlib_module_names - words("variables")
    return stdlib or name in words("libraries") or bool(re.fullmatch(r"[A-Z]\w*[a-z]\w*", name))


def _use(old: Name, line: str, hunk: Hunk) -> Use | None:
    every = re.finditer(
        rf"(?P<before>\bnew\s+|@)?(?<![\w$])(?P<owner>(?:[\w$]+{_DOT})*|(?<=[)\]\"])(?:{_DOT}[\w$]+)*{_DOT})"
        rf"{re.escape(old.chain)}(?![\w$])(?P<call>!?(?:<[^()]*>)?\((?P<empty>\))?)?",
        line,
    )
    # In `Date due = new Date()`, a comment on `Date()` means the second.
    found = min(every, key=lambda it: old.args is not None and not it["call"], default=None)
    if not found:
        return None
    owner, before, chain = found["owner"], (found["before"] or "").strip(), old.chain
    if hunk.language in ("tsx", "javascript") and re.search(f"{_TAG}$", line[: found.start()]):
        before = "<"
    chain += "!" * (found["call"] or "").startswith("!")
    leading = re.search(rf"{_DOT}$", line[: found.start("owner")] + owner)
    command = not line[: found.start()].strip() and re.match(r" [\w:@\"]", line[found.end() :])
    unbracketed = hunk.language in ("ruby", "bash") and bool(leading or old.qualified or command)
    called = bool(found["call"]) or unbracketed
    head = re.split(_DOT, owner)[0]
    # A global is the same with or without its owner, and so is a name that Rust's `use` brings in.
    if (head == "window" and not found["call"]) or re.match(r"\s*use \w+::", line):
        leading = None
    elif owner and is_library(head, hunk.language) and _may_be_a_module(head, owner, hunk):
        chain, leading = owner + chain, None
    dot = leading[0].lstrip("?") if leading else ""
    block = hunk.language in ("kotlin", "ruby", "swift") and line.startswith(" {", found.end())
    generic = "<" in (found["call"] or "")
    block = block and Name(chain).last[0].islower()
    return Use(chain, dot, before, called, bool(found["empty"]), generic, block)


def _may_be_a_module(head: str, owner: str, hunk: Hunk) -> bool:
    scoped = hunk.language not in ("rust", "cpp", "php") or owner.startswith(f"{head}::")
    return scoped and head not in hunk.defined


def _weight(hunk: Hunk, use: Use, new: Name | None) -> int:
    """How likely it is that what holds for this use holds for all: 2 or 3 for a library's name."""
    old = Name(use.chain.rstrip("!"))
    head, everyday = old.parts[0], old.last.lower() in words("everyday")
    famous, library = is_famous(old.chain, hunk.language), is_library(head, hunk.language)
    if new and differ_by(old.last, new.last, "opposites"):  # a correction, and no rule
        return -2
    if head in hunk.defined | words("constants"):
        return -1 if old.qualified and use.called and not everyday else -2
    if old.chain in words("importing") - words("keywords"):
        return -2
    if head in ("self", "this") and not use.called:  # one object's state
        return -1 if old.parts[2:] else -2
    if hunk.has(rf"\b(?:self|this)\.(?!assert){re.escape(old.last)}\b"):
        return 0 if use.called and not everyday else -2
    module = library and (not head.islower() or hunk.has(rf"\b{head}{_DOT}"))
    if not (use.called or use.before or use.block or (module and old.chain[1:])):
        return _weight_uncalled(hunk, old, use)
    same_owner = new and (not new.qualified or new.parts[0] == head)
    wrapped = old.last in words("builtins") and not use.on and new and new.qualified
    if everyday and (not old.qualified or same_owner) and not wrapped:
        return int(famous and old.qualified)
    package = head in words("libraries") or (module and head.islower())
    if not old.qualified and not famous and not package:
        kind_of = new and set(words_in(old.last)) < set(words_in(new.chain))
        return int(bool(use.called or use.block or use.before or kind_of))
    if use.on and old.last not in words("methods"):  # only a namesake of the built-in
        return int(use.called)
    # Two libraries' calls differ in what they do, so the choice may be this place's.
    own, other = ({*words_in(it.last)} for it in (old, new or old))
    akin = new and not new.qualified and (own < other or other < own)
    sibling = new and (akin or new.parts[0] == head or is_famous(new.chain, hunk.language))
    if famous:
        return 2 if sibling or old.last in words("methods") else 3
    return 3 if new and new.qualified and not sibling and is_library(head, None) else 1


def _weight_uncalled(hunk: Hunk, old: Name, use: Use) -> int:
    """A keyword, a module, a type, a constant or a member counts. A variable does not."""
    if old.chain in words("keywords"):
        return 1
    if use.on or old.qualified:
        return -1 if old.last in words("everyday") else 0
    name = rf"(?<![\w.]){re.escape(old.chain)}"
    if old.chain[0].isupper() and hunk.has(rf"{_TAG}{name}[\s>]|{name}\.[a-z]\w*\("):
        return 1  # a component or class
    shared = rf"\bimport\b.*{name}\b|{name}(?:\.\w|::|<| \*?\w+ ?[=;,)]|\)\w| \"\")"
    shared += rf"|\b(?:class \w+\(|extends |implements ){name}"
    known = old.chain.isupper() or old.chain in words("builtins")
    return 0 if known or hunk.has(shared) else -2


def differ_by(old: str, new: str, kind: str) -> bool:
    """In one word each, and those are of one group: `getMin` and `getMax`."""
    differing = set(words_in(old)) ^ set(words_in(new))
    groups = (set(group.split("/")) for group in words(kind))
    respelt = new.startswith(old)  # `warning` for `warn`
    return len(differing) == 2 and not respelt and any(differing <= group for group in groups)


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(WORD, name)]


def _detectors(
    hunk: Hunk, old: Name, use: Use, new: Name | None
) -> Iterator[tuple[Detection, str | None]]:
    """By syntax where that can count every use, and then by text."""
    if use.before == "<":  # another component takes other attributes, so there is no rewrite
        tag = rf"{_TAG}{re.escape(use.chain)}(\s|/?>|$)"
        yield Detection(tag, pattern_description=f"<{use.chain}>"), None
        return
    module = re.escape(use.chain)
    if hunk.language == "python" and not use.called and hunk.has(rf"^\s*import {module}( |$)"):
        uses = rf"\b(?:import|from) (?:[\w. ]+, )*{module}\b|\b{module}\.\w|\w={module}[,)]"
        yield Detection(uses, pattern_description=use.chain, only_code=True), None
    if (
        hunk.language == "go"
        and new
        and old.args is None
        and re.fullmatch(_NUMBERS, f"{use.chain} {new.chain}")
    ):
        yield Detection(rf"\b{module}\b", pattern_description=use.chain, only_code=True), None
    callee = _new_callee(hunk, old, use, new)
    plain = new is not None and (not new.args or new.args == old.args)
    if use.called and not (use.before or use.generic) and hunk.language not in _NO_BRACKETS:
        owner = f"$OBJECT{use.on}" if use.on else ""
        rewrite = None
        if callee and new and (plain or (use.empty and not _has_a_variable(new.args or ""))):
            rewrite = f"{owner}{callee}({'$$$ARGS' if plain else new.args})"
        yield Detection(f"{owner}{use.chain}($$$ARGS)", "ast-grep"), rewrite
    parsed = hunk.language not in ("c", "cpp", None)  # the body of C's macros is not
    if use.chain in words("keywords") and parsed and not (use.called or use.on):
        # `$A` matches every node but a keyword, so a member or a string of that name is spared.
        rule = {"regex": f"^{use.chain}$", "not": {"pattern": "$A"}}
        yield Detection("", "ast-grep", rule=rule, pattern_description=use.chain), None
    if use.called and hunk.language == "ruby" and not Name(use.chain).qualified:
        sent = {"inside": {"kind": "call", "field": "method", "has": _RECEIVER}}
        unsent = {"not": {"any": [sent, {"inside": {"field": "name", "regex": "."}}]}}
        detection = Detection(use.chain, "ast-grep", rule=sent if use.on else unsent)
        yield detection, callee if plain else None
    start = {"new": r"\bnew\s+", "@": "@"}.get(use.before) or re.escape(use.on) or r"\b"
    bracket = use.called and not use.before and hunk.language not in ("ruby", "bash")
    end = r"(<[^()]*>)?" * use.generic + r"\(" if bracket else r"\b" * (use.chain[-1] not in "!?")
    renamed = None
    same_kind = new and (use.called or use.before or new.args is None)
    if callee and plain and same_kind and use.chain not in words("keywords"):
        made = callee.rpartition(".")[2][:1].isupper()
        before = {"new": "new " * made, "@": "@"}.get(use.before, use.on)
        renamed = before + callee + (r"\1" * use.generic + "(") * bracket
    written = f"{use.before}{' ' * use.before.isalpha()}{use.on}{use.chain}{'(…)' * bool(bracket)}"
    pattern = start + re.escape(use.chain) + end
    whole = not Name(use.chain).qualified or (hunk.language == "ruby" and use.chain[0].isupper())
    is_a_word = use.called or use.chain.isupper() or is_library(use.chain, None)
    in_code = whole and hunk.language is not None and is_a_word
    yield Detection(pattern, pattern_description=written, only_code=in_code), renamed


def _has_a_variable(arguments: str) -> bool:
    """`ctx` is there at the commented call, and may not be at the next."""
    names = set(re.findall(r"(?:^|[,=] ?)([a-z]\w*)(?=,|$)", bare(arguments)))
    return bool(names - words("constants") - words("types") - words("globals"))


def _new_callee(hunk: Hunk, old: Name, use: Use, new: Name | None) -> str | None:
    """What takes the old name's place, if the comment gives that exactly."""
    if not new or (use.on and new.qualified):
        return None
    if new.args is None and not new.lead and not new.qualified and new.chain.islower():
        module = use.called and is_library(new.chain, hunk.language)
        if module or new.chain in words("keywords") | words("english"):
            return None
    inherits = not new.qualified and (new.lead == "." or not old.qualified)
    owner = use.chain[: use.chain.rfind(old.last)] if inherits else ""
    if old.qualified and new.parts[0] == old.parts[0]:  # the code may say `datetime.datetime`
        owner = use.chain.removesuffix("!").removesuffix(old.chain.removesuffix("!"))
    return owner + new.chain + "!" * (use.chain.endswith("!") and not new.chain.endswith("!"))
