"""DSL Dashboard. The Python API is `dsl_core.api`."""
