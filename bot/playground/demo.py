"""`acis demo`: the real bot and some scripted people. Every word of the bot's is read back live."""

from rich.console import Console
from rich.markdown import Markdown
from rich.padding import Padding
from rich.text import Text

from bot.playground import sample
from bot.playground.launch import playground
from bot.playground.people import Person
from bot.playground.views import Pull, Repo

console = Console(width=min(Console().width, 100), highlight=False)
owner, alice, bob = Person("owner"), Person("alice"), Person("bob")


def play() -> None:
    console.print("ACIS makes what a team agrees in review stay true.", style="bold")
    console.print("This is the real bot, on a small shop's code, with a local stand-in for GitHub.")
    with playground() as ground:
        repo = ground.new_repo(sample.FILES, name="shop")
        goal_story(repo)
        decision_story(repo)
    console.print("\nTry it on your own code: `acis list`, `acis check`, `acis playground --help`.")


def goal_story(repo: Repo) -> None:
    chapter("A reviewer says it once, and it stays fixed")
    pull = bob.opens_pull(repo, sample.INVITES, title="Add invite codes")
    happens(bob, f"opens #{pull.number}, which calls random.choice. alice reviews that line.")
    alice.comments_on_line(pull, "shop/invites.py", 5, sample.REVIEW_COMMENT)
    happens(alice, sample.REVIEW_COMMENT, said=True)
    bot_says(pull.summary)

    types(alice, pull, "/acis remediate")
    [fix] = (opened for opened in repo.pulls() if opened.branch.startswith("acis/"))
    happens(Person("acis"), f"opens #{fix.number}: {fix.title}")
    diff = repo.git("diff", "--unified=0", f"main...{fix.branch}", "--", "shop").splitlines()
    for line in (line for line in diff if line[:1] in "+-" and line[:3] != "---"):
        colour = "dim" if line[:3] == "+++" else "green" if line[0] == "+" else "red"
        console.print(Padding(Text(line.replace("+++ b/", ""), colour), (0, 0, 0, 8), expand=False))
    owner.merges(fix)
    happens(owner, "merges it. From now on the goal is enforced.")

    later = bob.opens_pull(repo, sample.GIFT_CARDS, title="Add gift cards")
    happens(bob, f"opens #{later.number} some weeks later, and has forgotten.")
    shows_check(later, "acis/goals")


def decision_story(repo: Repo) -> None:
    chapter("A decision is rated and approved, by the right people")
    pull = bob.opens_pull(repo, {sample.RECORD_PATH: sample.RECORD}, title="Queue email")
    happens(bob, f"opens #{pull.number}, which adds {sample.RECORD_PATH}.")
    shows_check(pull, "acis/decisions")
    types(alice, pull, "/rate 9 9 9 8 10 9 9 10 10 10")
    types(bob, pull, "/approve")
    types(alice, pull, "/approve")
    shows_check(pull, "acis/decisions")

    bob.pushes(pull, {sample.RECORD_PATH: sample.RECORD.replace("a minute", "a day")})
    happens(bob, 'changes "a minute late" to "a day late", which nobody approved.')
    shows_check(pull, "acis/decisions")


def chapter(title: str) -> None:
    console.print()
    console.rule(title, align="left")


def happens(who: Person, what: str, said: bool = False) -> None:
    console.print(Text.assemble("\n", (who.login, "bold cyan"), ": " if said else " ", what))


def types(who: Person, pull: Pull, command: str) -> None:
    who.comments(pull, command)
    happens(who, command, said=True)
    bot_says(*pull.replies())


def bot_says(*comments: str | None) -> None:
    for comment in filter(None, comments):
        console.print(Text("  acis:", "bold magenta"))
        console.print(Padding(Markdown(comment.replace("\u200b", "")), (0, 0, 0, 4)))


def shows_check(pull: Pull, name: str) -> None:
    check = pull.check(name)
    result = check.conclusion or "waiting"
    colour = {"success": "green", "failure": "red"}.get(result, "yellow")
    console.print(Text.assemble(f"  {name}: ", (result, f"bold {colour}"), f". {check.title}"))
    for note in check.annotations:
        if note["annotation_level"] == "failure":
            where = f"{note['path']}:{note['start_line']}: {note['message']}"
            console.print(Padding(Text(where), (0, 0, 0, 4)))
