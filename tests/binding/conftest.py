from tests.harness.models import model  # noqa: F401
