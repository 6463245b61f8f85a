"""The operator's choice of models, from `ACIS_*` in the environment."""

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class ModelSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ACIS_", env_ignore_empty=True, extra="ignore")

    model: str = Field(
        description="`PROVIDER:NAME` as pydantic-ai spells it, or with a URL the name alone."
    )
    model_url: SecretStr = Field(
        SecretStr(""), description="An OpenAI-compatible server, such as `http://HOST:8080/v1`."
    )
    model_key: SecretStr = Field(SecretStr(""), description="That server's key, if it wants one.")
    second_model: str = Field(
        "", description="Gives the second opinions. Without it the first model gives them."
    )
    second_model_url: SecretStr = Field(SecretStr(""), description="Its server.")
    second_model_key: SecretStr = Field(SecretStr(""), description="That server's key.")
    model_seconds: float = Field(300, gt=0, description="How long one question may take.")
    model_concurrency: int = Field(4, ge=1, description="Questions that one job asks at once.")
    model_search: bool = Field(False, description="Allows the provider's own web search.")
    daily_dollars: float = Field(
        10, ge=0, le=1e9, description="The most to spend in a UTC day, where prices are known."
    )
    daily_tokens: int = Field(5_000_000, ge=0, description="The most tokens to use in a UTC day.")
