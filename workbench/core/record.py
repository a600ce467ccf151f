"""The base of all checked data that comes from a file."""

from typing import Annotated, Any, Self, get_origin

import pydantic
from pydantic import ConfigDict, Field

from workbench.core.errors import InputError, quoted, unknown

MOST_STEPS, MOST_REPLICATES = 10**12, 1_000_000
Name = Annotated[str, Field(min_length=1, max_length=200)]
Prose = Annotated[str, Field(max_length=100_000)]


class Record(pydantic.BaseModel):
    """Checked data from a file. It is never changed in place."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """Only the first fault is told, so a list of a million bad entries is not gone through."""
        for field in cls.model_fields.values():
            if get_origin(field.annotation) in (list, dict):
                field.metadata.append(pydantic.FailFast())

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_names(cls, data: Any) -> Any:
        if isinstance(data, dict) and cls.model_config["extra"] == "forbid":
            for name in data:
                if name not in cls.model_fields:
                    raise unknown("setting", name, cls.model_fields)
        return data

    @classmethod
    def read(cls, data: Any) -> Self:
        try:
            return cls.model_validate(data)
        except pydantic.ValidationError as failure:
            error = failure.errors()[0]
            cause = error["msg"].removeprefix("Value error, ").replace("Input should", "must")
            if error["type"] == "missing":
                cause = "is missing"
            elif error["type"] == "model_type":
                cause = f"must be a table of settings, not {quoted(error['input'])}"
            elif error["type"] != "value_error":
                cause += f" (found {quoted(error['input'])})"
            place = ".".join(map(str, error["loc"]))
            raise InputError(f"{place}: {cause}" if place else cause) from None

    def plain(self) -> dict[str, Any]:
        """As a file holds it, without what is left at its default."""
        return self.model_dump(exclude_defaults=True)
