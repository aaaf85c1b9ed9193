"""Reading an endpoint's parameters from its address.

FastAPI would inspect every declared parameter anew at each request, which takes longer than a
search does. One model, made once, checks the same annotations.
"""

import inspect
from collections.abc import Callable
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError, create_model


class Parameters:
    """Those of a function that takes the request first. `openapi` describes them."""

    def __init__(self, function: Callable[..., Response]) -> None:
        _, *parameters = inspect.signature(function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        self._function, self._model = function, create_model("Parameters", **fields)
        schema = self._model.model_json_schema()
        self.openapi = [
            {"name": n, "in": "query", "required": n in schema.get("required", ()), "schema": own}
            for n, own in schema["properties"].items()
        ]

    def endpoint(self, request: Request) -> Response:
        try:
            given = self._model.model_validate(dict(request.query_params))
        except ValidationError as error:
            faults = [fault | {"loc": ("query", fault["loc"][0])} for fault in error.errors()]
            raise RequestValidationError(faults) from None
        return self._function(request, **dict(given))
