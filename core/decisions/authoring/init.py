"""`acis init`: the configuration, a template and a workflow. It overwrites nothing."""

import json
import posixpath
import re
from pathlib import Path

from click import Choice, Option
from msgspec.structs import replace

from core.commands import LocalOption, Request, command
from core.config import CONFIG_PATH, Config, read_config
from core.config.decisions import WEIGHTS, Decisions
from core.decisions.authoring.new import USUAL_FOLDER, folders_in_use
from core.decisions.publishing.layout import HOME, has_state_folders, root_of
from core.decisions.reading import read_records
from core.decisions.reading.places import is_template, split_at_root
from core.decisions.reading.syntax import EXTENSIONS
from core.decisions.templates import our_template, template_in
from core.errors import Invalid, Refusal
from core.plan import Plan, Propose, Say
from core.rules.owners import code_owners
from core.snapshot import Snapshot
from core.text import say
from core.tree import Overlay

BRANCH = "acis/init"
_WORKFLOWS = Path(__file__).parents[2] / "data/workflows"
_OTHER_NAMES = r"(?i)(.*/)?([\w-]+[-_])?(decisions?|decision[-_]?(records?|log)|adrs?)"
_VENDORED = ("vendor", "third_party", "node_modules")
_HOLDER = r"[A-Za-z0-9][\w-]{0,38}(/[\w.-]{1,100}|\[bot\])?"


@command(
    "init",
    Option(["--oracle"], metavar="NAMES", help="Who rates and approves: logins or `org/team`."),
    Option(["--designer"], metavar="NAMES", help="Who must rate as well."),
    Option(["--personas"], metavar="'WHO: NEED; ...'", help="Whom behavioural tests are about."),
    Option(["--approval"], type=Choice(["rating", "review"]), help="What approves a decision."),
    Option(["--state-folders"], is_flag=True, help=f"Keep records in {HOME}/, by state."),
    LocalOption(
        ["--action"], metavar="OWNER/REPOSITORY@REF", help="Run ACIS from there, with no server."
    ),
)
def init(
    snapshot: Snapshot,
    request: Request,
    state_folders: bool,
    action: str | None,
    **given: str | None,
) -> Plan:
    """Set this repository up. Files that exist are left as they are.

    In a comment it proposes the files in a pull request, without the workflow.
    """
    local, present = snapshot.facts.local, snapshot.main.files()
    files = _workflow(snapshot, action) if local else {}  # The App may not write workflows.
    if CONFIG_PATH not in present:
        files[CONFIG_PATH] = _configuration(snapshot, given, state_folders)
        snapshot = replace(snapshot, config=read_config(Overlay(files)))
    records = read_records(snapshot.main, snapshot.config)
    folders = [HOME] if state_folders else folders_in_use(snapshot, records) or [USUAL_FOLDER]
    root = root_of(snapshot, folders[0])
    if not template_in(snapshot, root):
        laid_out = has_state_folders(snapshot, root)
        name = "_templates/DECISION-TEMPLATE.md" if laid_out else "template.md"
        front_matter = laid_out or any("status" in record.front_matter for record in records)
        files[posixpath.normpath(posixpath.join(root, name))] = our_template(front_matter)
    if has_state_folders(snapshot, root):
        form = say("decisions.rating_form", names=WEIGHTS)
        files[posixpath.join(root, "_templates/RATING-FORM.md")] = f"{form}\n".encode()
    files = {path: content for path, content in sorted(files.items()) if path not in present}
    unused = CONFIG_PATH in present and any(given.values())
    about = {"paths": list(files), "records": len(records), "unused": unused}
    earlier = snapshot.facts.proposal(BRANCH) if files and not local else None
    if earlier and (earlier.state == "closed" or earlier.hands_off):
        raise Refusal(say("decisions.init_proposed_already", number=earlier.number))
    done = say("decisions.init_proposed" if files and not local else "records.initialised", **about)
    body = say("decisions.init_body", **about)
    proposal = Propose(BRANCH, "Set up ACIS", body, files, asked_by=request.actor)
    return Plan(
        proposal if files else None, Say(done, {"written": list(files), "records": len(records)})
    )


def _configuration(snapshot: Snapshot, given: dict[str, str | None], state_folders: bool) -> bytes:
    def answer(name: str, *choices: str, needless: bool = False) -> str:
        if given[name] is not None or needless:
            return given[name] or ""
        question = say(f"records.ask_{name}").plain
        return snapshot.facts.ask(question, choices, choices[0] if choices else "")

    unusual = _unusual_folders(snapshot)
    usual = folders_in_use(snapshot, read_records(snapshot.main, snapshot.config))
    folders = [*unusual, *usual, *[HOME] * state_folders]
    owned = code_owners(snapshot.main, f"{folders[0] if folders else USUAL_FOLDER}/0001-a.md")
    approval = answer("approval", "rating", "review")
    settings = {
        "exclude": [f"/{name}/" for name in _VENDORED if snapshot.main.files(name)],
        "folders": sorted(set(folders)) if unusual else [],
        "approval": approval,
        "oracle": _holders(answer("oracle", needless=bool(owned))),
        "designer": _holders(answer("designer", needless=approval == "review")),
    }
    lines = {key: _line(key, value) for key, value in settings.items()}
    users = (it.partition(":") for it in answer("personas").split(";"))
    needs = {_quoted(who.strip()): need.strip() for who, _, need in users if who.strip()}
    lines["personas"] = f"personas = {{{', '.join(map(_line, needs, needs.values()))}}}"
    return f"{say('records.configuration', **lines).plain}\n".encode()


def _line(key: str, value: object) -> str:
    return f"{key} = {_quoted(value)}"


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _unusual_folders(snapshot: Snapshot) -> list[str]:
    """Such as `architecture-decisions/`, which is read only once it is configured."""
    paths = (path for path in snapshot.main.files() if path.lower().endswith(EXTENSIONS))
    named = sorted(
        folder
        for folder in set(map(posixpath.dirname, paths))
        if re.fullmatch(_OTHER_NAMES, folder) and not split_at_root(folder, ())
        if not set(folder.split("/")) & set(_VENDORED)
    )
    trial = Config(decisions=Decisions(folders=tuple(named)))
    held = [it.path for it in read_records(snapshot.main, trial)] if named else []
    held += [path for it in named for path in snapshot.main.files(it) if is_template(path)]
    return [it for it in named if any(path.startswith(f"{it}/") for path in held)]


def _holders(answer: str) -> list[str]:
    names = [name.removeprefix("@") for name in answer.replace(",", " ").split()]
    if wrong := next((name for name in names if not re.fullmatch(_HOLDER, name)), None):
        raise Invalid(say("records.bad_holder", name=wrong))
    return names


def _workflow(snapshot: Snapshot, action: str | None) -> dict[str, bytes]:
    serverless = ".github/workflows/acis.yml"
    if serverless in snapshot.main.files():
        return {}
    if not action:
        return {".github/workflows/acis-tend.yml": (_WORKFLOWS / "tend.yml").read_bytes()}
    if not re.fullmatch(r"(?a)[\w-]+/[\w.-]+@[\w./-]+", action):
        raise Invalid(say("records.bad_action", action=action))
    branch = snapshot.facts.ask(say("records.ask_branch").plain, default="main")
    text = (_WORKFLOWS / "action.yml").read_text("utf-8").replace("OWNER/REPOSITORY@REF", action)
    return {serverless: text.replace('"DEFAULT_BRANCH"', json.dumps(branch)).encode()}
