"""The base of every value that is stored or printed as JSON."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from dsl_core.errors import InputError


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, source: str, fields: object) -> Self:
        """Build from what a user gave, naming `source` and each faulty field if that fails."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            faults = [
                [" ".join(map(str, fault["loc"])).replace("_", " "), fault["msg"].removeprefix("Value error, ")]
                for fault in error.errors()
            ]
            raise InputError("\n".join(": ".join(filter(None, [source, *fault])) for fault in faults)) from None
