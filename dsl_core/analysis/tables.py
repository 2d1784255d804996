"""Results as tidy tables, header first, for spreadsheets."""

from collections.abc import Sequence

from dsl_core.analysis.behaviour import Behaviour
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.groups import Comparison
from dsl_core.analysis.recovery import Recovery
from dsl_core.analysis.results import Result

Table = list[Sequence[object]]
Rows = list[dict[str, object]]


def _tables(**named: Rows) -> dict[str, Table]:
    headers = {name: list(dict.fromkeys(key for row in rows for key in row)) for name, rows in named.items() if rows}
    return {
        name: [header, *([row.get(key) for key in header] for row in named[name])] for name, header in headers.items()
    }


def _timelines(results: Sequence[Result]) -> Rows:
    return [
        {
            "subject": result.subject,
            "carry_over": name,
            "leads": name == result.best,
            result.unit: session,
            "most_likely": best,
        }
        | dict(zip(result.structures, chances, strict=True))
        for result in results
        for name, fit in result.fits.items()
        for session, best, chances in zip(result.sessions, fit.timeline, fit.posterior, strict=True)
    ]


def _comparisons(comparisons: Sequence[Comparison]) -> Rows:
    return [
        {"measure": each.measure, "group_1": each.groups[0], "group_2": each.groups[1]}
        | {"animals_1": each.animals[0], "animals_2": each.animals[1], "mean_1": each.means[0], "mean_2": each.means[1]}
        | {"difference": each.difference, "low": each.interval[0], "high": each.interval[1]}
        | {"hedges_g": each.hedges_g, "corrected_p": each.p}
        for each in comparisons
    ]


def fit_tables(
    results: Sequence[Result], behaviours: Sequence[Behaviour], comparisons: Sequence[Comparison]
) -> dict[str, Table]:
    animals: Rows = []
    parameters: Rows = []
    for result, behaviour in zip(results, behaviours, strict=True):
        lead, test = result.lead, result.switch
        animals.append(
            {"subject": result.subject, "reward_rate": behaviour.reward_rate, "carry_over": result.best}
            | {
                "log_likelihood": lead.log_likelihood,
                "converged": lead.converged,
                "switch_supported": result.switch_supported,
            }
            | ({"switch_gain": test.gain, "switch_penalty": test.penalty} if test else {})
            | {f"lasting_switch_{name}": value for name, value in lead.lasting_switch or ()}
            | {f"{name} (from the file)": value for name, value in behaviour.traits.items()}
        )
        for name, fit in result.fits.items():
            intervals = result.intervals.by_carry_over[name] if result.intervals else {}
            parameters += [
                {"subject": result.subject, "carry_over": name, "structure": owner, "parameter": key, "value": value}
                | dict(intervals.get(owner, {}).get(key) or {})
                for owner, own in fit.parameters.items()
                for key, value in (own or {}).items()
            ]
    sessions: Rows = [
        {"subject": each.subject, result.unit: session, "paths": each.paths[at], "success_rate": each.success_rate[at]}
        | {name: counts[at] for name, counts in each.path_counts.items()}
        for each, result in zip(behaviours, results, strict=True)
        for at, session in enumerate(each.sessions)
    ]
    return _tables(
        animals=animals,
        timelines=_timelines(results),
        parameters=parameters,
        behaviour=sessions,
        groups=_comparisons(comparisons),
    )


def curiosity_tables(mice: Sequence[Curiosity], comparisons: Sequence[Comparison]) -> dict[str, Table]:
    losses: Rows = [
        {"subject": mouse.subject, "model": name, "loss": mouse.loss.get(name), "held_out_loss": held_out.get(name)}
        | (dict(mouse.models[name].parameters) if name in mouse.models else {})
        for mouse in mice
        for held_out in [mouse.rivals.held_out if mouse.rivals else {}]
        for name in mouse.loss | held_out
    ]
    animals: Rows = [
        {"subject": each.subject, "choices": each.choices, "best": each.best} | dict(each.exploration) for each in mice
    ]
    timelines = _timelines([each.timeline for each in mice if each.timeline])
    return _tables(animals=animals, models=losses, timelines=timelines, groups=_comparisons(comparisons))


def recovery_tables(recovery: Recovery) -> dict[str, Table]:
    confusion: Rows = [
        {"simulated_case": row.case, "true_structure": row.structure, "sessions": row.sessions, **row.recovered_as}
        | {f"right_{name}": value for name, value in row.right}
        for row in recovery.table
    ]
    errors: Rows = [
        {"simulated_case": each.case, "switch_supported": each.switch_supported, **each.errors}
        for each in recovery.trials
    ]
    return _tables(confusion=confusion, errors=errors)
