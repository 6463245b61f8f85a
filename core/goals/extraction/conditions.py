"""A call that is ruled out only in some kind of block: "in loops", "in async functions"."""

import re
from typing import Any

from msgspec.structs import replace

from core.goals.extraction.draft import Draft
from core.goals.extraction.remark import Remark
from core.goals.extraction.vocabulary import cue, data
from core.rules.calls import call_in
from core.rules.source import has_kind


def only_there(remark: Remark, draft: Draft) -> Draft | None:
    """None if it cannot be counted so. The block may start above the hunk."""
    own, hunk = draft.detection, remark.hunk
    if not (block := _block_named(remark, draft)):
        return draft
    if own.engine != "ast-grep" or own.rule or not call_in(own.pattern):
        return draft if draft.catalogued or remark.insisting else None
    heads = _any_of(block.get("kinds") or data("words")["functions"], own.language)
    bodies = _any_of(data("words")["bodies"], own.language)
    known = "languages" not in block or own.language in block["languages"].split()
    if not (known and heads["any"] and bodies["any"]):
        return None
    heads |= {"regex": block["starts"]} if "starts" in block else {}
    # A function that is only defined in the block need not run there.
    limit = _any_of(data("words")["functions"], own.language)
    closures = _any_of(data("words")["closures"], own.language)
    if "starts" in block and closures["any"]:
        limit["any"].append(closures | {"not": data("words")["called_at_once"]})
    others = (it for it in block.get("also", ()) if has_kind(own.language, it["kind"]))
    places = [{"inside": it | {"stopBy": limit}} for it in (bodies | {"inside": heads}, *others)]
    where = f"{re.sub(r'[$]+[A-Z]+', '…', own.pattern)} {block['words']}"
    narrow = replace(own, rule={"any": places}, example=None)
    draft = replace(draft, name=where, detection=replace(narrow, pattern_description=where))
    doubtful = "unlike" in block and re.search(block["unlike"], "\n".join(hunk.code))
    return None if doubtful and not hunk.finds(draft, hunk.every) else draft


def _block_named(remark: Remark, draft: Draft) -> dict[str, Any] | None:
    """Right after the call, in the first sentence that has it. Anything later is an aside."""
    name = "".join(re.findall(r"[^\W_]+", draft.name)[-1:])
    first = next((it for it in remark.sentences if re.search(rf"(?i)`[^`]*{name}", it)), "")
    said = cue("in_a_block").search(first)
    about_it = said and name.lower() in re.findall(r"[^\W_]+", said["code"].lower())
    return data("words")["blocks"][said.lastgroup] if said and about_it else None


def _any_of(kinds: str, language: str | None) -> dict[str, Any]:
    return {"any": [{"kind": kind} for kind in kinds.split() if has_kind(language, kind)]}
