"""Figures from James, Bethus and Muzy, "Inferring time-varying internal models of agents"."""

from dsl_core.analysis.settings import NamedParameters

# Table A.2: coaca-place, coaca-origin, drl-place, drl-origin, and the concentration.
_TABLE_A2 = {
    "rat1": (0.07, 0.37, 0.93, 0.85, 0.14, 0.12, 0.03, 0.90, 1.88),
    "rat2": (0.32, 0.56, 0.26, 0.92, 0.73, 0.88, 0.07, 0.43, 4.03),
    "rat3": (0.077, 0.19, 0.71, 0.85, 0.66, 0.31, 0.02, 0.65, 4.18),
    "rat4": (0.26, 0.46, 0.94, 0.80, 0.14, 0.81, 0.05, 0.72, 1.63),
    "rat5": (0.78, 0.06, 0.59, 0.96, 0.52, 0.05, 0.05, 0.52, 4.15),
}
PARAMETERS: dict[str, NamedParameters] = {
    rat: {
        "coaca-place": {"alpha": row[0], "gamma": row[1]},
        "coaca-origin": {"alpha": row[2], "gamma": row[3]},
        "drl-place": {"alpha": row[4], "lambda": row[5]},
        "drl-origin": {"alpha": row[6], "lambda": row[7]},
        "crp": {"alpha": row[8]},
    }
    for rat, row in _TABLE_A2.items()
}

# Table A.3: each case's structures, in the order used, with the share of their sessions that the paper recovered.
RECOVERY = (
    {"coaca-place": 0.90, "coaca-origin": 0.99},
    {"coaca-place": 0.96, "drl-origin": 1.0},
    {"drl-place": 0.96, "coaca-origin": 0.90},
    {"drl-place": 0.96, "drl-origin": 1.0},
    {"coaca-origin": 1.0},
    {"drl-origin": 1.0},
)

SESSION_LENGTHS = (55, 84, 74, 97, 85, 96, 97, 129, 142, 134, 157, 152, 157, 165, 166, 157, 158, 173)  # rat5's paths
