"""Makes docs/dashboard.png: python -m tests.insights.screenshot"""

import tempfile
from pathlib import Path

from bot.playground import demo, sample
from bot.playground.launch import playground
from tests.harness.checkout import Checkout
from tests.insights.browser import chromium


def demo_site(folder):
    """The demo's repository after both stories."""
    checkout = Checkout(folder)
    with playground() as ground:
        repo = ground.new_repo(sample.FILES | sample.ORDERS, name="shop")
        demo.goal_story(repo)
        demo.decision_story(repo)
        repo.settle()
        checkout.git("remote", "add", "origin", repo.git_url)
        checkout.git("fetch", "origin")
    checkout.git("reset", "--hard", "origin/main")
    return folder / checkout.json("dashboard", "--title", "shop")["path"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        site = demo_site(Path(scratch) / "shop")
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1100, "height": 600})
            page.goto(site.as_uri())
            page.screenshot(path=Path(__file__).parents[2] / "docs/dashboard.png", full_page=True)
