"""One question to one provider, through pydantic-ai."""

import asyncio
import warnings
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import Any

import msgspec
import pydantic_ai as ai
from pydantic_ai.capabilities import WebSearch
from pydantic_ai.models import Model, infer_model
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider

from core.errors import Refusal
from core.model import Answer, Question
from tasks.adapters.model import Endpoint

MAX_REQUESTS = 40
ai.BANNER_ENABLED = False
warnings.filterwarnings("ignore", "A `cost_limit` is set")  # an unpriced model is capped in tokens

# Such servers hold the output to the schema without showing it to the model.
COMPATIBLE = OpenAIModelProfile(
    supports_json_schema_output=True,
    native_output_requires_schema_in_instructions=True,
    openai_chat_supports_max_completion_tokens=False,
    supported_native_tools=frozenset(),
)


async def ask(
    endpoint: Endpoint, question: Question[Any], seconds: float, dollars: float
) -> Answer[Any]:
    """What a question used is reported even when it ends without an answer."""
    usage = ai.RunUsage()
    limits = ai.UsageLimits(
        request_limit=MAX_REQUESTS, total_tokens_limit=question.budget, cost_limit=Decimal(dollars)
    )
    value, problem, capped = None, "", False
    try:
        agent = _agent(_model(endpoint), question)
        async with asyncio.timeout(seconds), agent:
            value = (await agent.run(question.prompt, usage=usage, usage_limits=limits)).output
    except (TimeoutError, ai.ModelTimeoutError):
        problem = f"failed: no answer in {seconds:g} seconds (ACIS_MODEL_SECONDS)"
    except ai.UsageLimitExceeded:
        capped = usage.requests < MAX_REQUESTS
        limit = "its spending cap" if capped else f"the limit of {MAX_REQUESTS} requests"
        problem = f"failed: it reached {limit}"
    except ai.OutputTokenLimitExceeded:
        problem = f"failed: the answer ran past {question.max_tokens} tokens"
    except ai.OutputRetriesExceeded:
        problem = "failed: the answer was malformed, twice"
    except ai.ModelConnectionError:
        problem = "failed: could not connect to the model's server"
    except ai.ModelHTTPError as error:
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        problem = f"failed: the provider answered {error.status_code}: {said}"
    except Exception as error:
        problem = f"failed: {error}"
    cost = None if usage.cost is None else float(usage.cost)
    return Answer(value, problem=problem, tokens=usage.total_tokens, dollars=cost, capped=capped)


def _model(endpoint: Endpoint) -> Model:
    if endpoint.url:
        # An explicit key, or the client would send OPENAI_API_KEY to this other server.
        provider = OpenAIProvider(base_url=endpoint.url, api_key=endpoint.key or "none")
        return OpenAIChatModel(endpoint.name, provider=provider, profile=COMPATIBLE)
    if ":" not in endpoint.name:
        raise ValueError("name the model as PROVIDER:NAME, or give its server in ACIS_MODEL_URL")
    return infer_model(endpoint.name)


def _agent(model: Model, question: Question[Any]) -> ai.Agent[Any, Any]:
    name = question.answer.__name__
    schema = msgspec.json.schema(question.answer)
    shape = ai.StructuredDict({**schema["$defs"].pop(name), "$defs": schema["$defs"]}, name)
    # Local servers can follow a schema or offer tools, but not both at once.
    constrained = (
        isinstance(model, OpenAIChatModel)
        and model.profile.get("supports_json_schema_output")
        and not question.tools
    )
    searches = question.search and ai.WebSearchTool in model.profile.get(
        "supported_native_tools", ()
    )
    agent: ai.Agent[Any, Any] = ai.Agent(
        model,
        output_type=ai.NativeOutput(shape) if constrained else ai.ToolOutput(shape, name=name),
        instructions=question.role,
        tools=[ai.Tool(_explaining(tool), sequential=True) for tool in question.tools],
        capabilities=[WebSearch(local=False)] if searches else [],
        model_settings={"max_tokens": question.max_tokens},
        retries={"output": 1, "tools": 3},
    )

    @agent.output_validator
    def typed(fields: Any) -> Any:
        try:
            return msgspec.convert(fields, question.answer, strict=False)
        except msgspec.ValidationError as error:
            raise ai.ModelRetry(str(error)) from None

    return agent


def _explaining(tool: Callable[..., str]) -> Callable[..., str]:
    @wraps(tool)
    def run(*args: Any, **kwargs: Any) -> str:
        try:
            return tool(*args, **kwargs)
        except Refusal as refusal:
            return f"Refused: {refusal}"

    return run
