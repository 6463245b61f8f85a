"""The commands that run the bot."""

from pathlib import Path

import click


@click.command()
def serve() -> None:
    """Take GitHub's webhooks. Without ACIS_REDIS_URL, do the work too."""
    from bot.server import run_web

    run_web()


@click.command()
def worker() -> None:
    """Do the work that `acis serve` queues in Redis."""
    from bot.server import run_worker

    run_worker()


@click.command()
@click.option(
    "--repo", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--info",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the URLs and tokens, once it is ready.",
)
def playground(repo: Path, info: Path) -> None:
    """Run the bot on a copy of a repository, against a local stand-in for GitHub."""
    from bot.playground.launch import run

    run(repo, info)


@click.command()
def demo() -> None:
    """Watch a decision and a goal go from review to gate, in the playground."""
    from bot.playground.demo import play

    play()


COMMANDS = [serve, worker, playground, demo]
