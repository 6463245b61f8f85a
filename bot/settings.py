"""The operator's settings, from `ACIS_*` in the environment or in `.env`."""

from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ACIS_", env_ignore_empty=True, extra="ignore")

    app_id: str = Field(description="The GitHub App's ID.")
    private_key: SecretStr = Field(
        description="Its private key, as PEM text or the path of a file."
    )
    webhook_secret: SecretStr = Field(description="Its webhook secret.")
    api_url: str = Field(
        "https://api.github.com", description="On Enterprise Server, `https://HOST/api/v3`."
    )
    git_url: str = Field("https://github.com", description="On Enterprise Server, `https://HOST`.")
    host: str = Field("127.0.0.1", description="The address that `serve` listens on.")
    port: int = Field(3000, description="Its port.")
    redis_url: SecretStr | None = Field(None, description="With this, `worker` hosts do the work.")
    data_dir: Path = Field(Path("~/.cache/acis"), description="For clones. It can be deleted.")
    accounts: str = Field("", description="The only accounts to serve, separated by commas.")
    sync_threads: int = Field(4, ge=0, description="Repositories that a worker syncs at once.")
    long_threads: int = Field(
        2, ge=0, description="Fixes and other long jobs that it runs at once."
    )
    tend_seconds: float = Field(3600, gt=0, description="How often to catch up and do what is due.")
    lease_seconds: float = Field(
        30, gt=0, description="How long a dead worker's job waits for another."
    )

    @property
    def pem(self) -> str:
        key = self.private_key.get_secret_value()
        return key.replace("\\n", "\n") if "PRIVATE KEY" in key else Path(key).read_text()

    def allows(self, repository: str) -> bool:
        accounts = self.accounts.lower().replace(",", " ").split()
        return not accounts or repository.lower().partition("/")[0] in accounts
