"""The parts of a curiosity result, for one mouse and for groups of them."""

from collections.abc import Sequence

import numpy as np
from dash import html

from dsl_core.analysis.curiosity.exploration import EXPLORATION_LABELS
from dsl_core.analysis.curiosity.results import CHANCE, Curiosity
from dsl_core.analysis.curiosity.reward_map import RewardMaps, pooled_maps
from dsl_core.analysis.curiosity.simulation import Design, model_of
from dsl_core.analysis.results import Result
from dsl_core.figures import curiosity as figures
from dsl_core.figures.groups import Members, curves_figure, lines_of
from dsl_core.figures.timeline import timeline_figure
from dsl_core.web import components as ui
from dsl_core.web import groups_view, result_view
from dsl_core.web.components import View
from dsl_core.wording.curiosity import mean_of, mouse_story, mouse_verdicts, peak_sentence
from dsl_core.wording.story import convergence

TENTHS = np.linspace(0.05, 0.95, 10)
WEIGHTS = {
    "alpha": "Learning rate (alpha)",
    "gamma": "Discount (gamma)",
    "eta_novelty": "Novelty weight",
    "eta_uncertainty": "Uncertainty weight",
}


def overview_cells(mouse: Curiosity) -> list[View]:
    timeline = result_view.overview_cells(mouse.timeline) if mouse.timeline else []
    return [mouse.best, f"{mouse.loss[mouse.best]:.3f}", f"{mouse.loss['markov3']:.3f}", *timeline]


def answer(mouse: Curiosity) -> View:
    notes, verdicts = map(ui.hint, mouse.notes), map(ui.verdict, mouse_verdicts([mouse]))
    return ui.card(mouse.subject, ui.story(mouse_story(mouse)), *notes, *verdicts, kind="answer")


def losses(mice: Sequence[Curiosity]) -> View:
    """Chance and the Markov chain always stand beside the models."""
    tested = [each.rivals for each in mice if each.rivals]
    columns = {"All choices": mean_of([each.loss for each in mice])}
    if tested:
        columns["Second half, held out"] = mean_of([each.held_out for each in tested])
        columns[f"Prior count {tested[0].other_prior_count:.3g}"] = mean_of([each.at_other_prior for each in tested])
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [
        [figures.label(name), *(f"{each[name]:.4f}" if name in each else "" for each in columns.values())]
        for name in names
    ]
    about = (
        "A loss is how surprised a model is by a typical choice, in nats; lower is better. "
        "Each row with a plus adds a part to the row above."
    )
    return ui.card("Mean loss" if len(mice) > 1 else "Loss", ui.table(["Model", *columns], rows), ui.hint(about))


def over_trials(mouse: Curiosity) -> View:
    name, kind = mouse.subject, "bouts" if mouse.trial == "bout" else "runs from reward to reward"
    steps = ui.chart(
        figures.steps_figure(mouse), f"{name} steps to reward", "A falling curve means that it learned the way."
    )
    likelihood = ui.chart(
        figures.likelihood_figure(mouse),
        f"{name} likelihood",
        f"Higher is better; the dashed line is chance. Trials are {kind}.",
    )
    sources = ui.chart(
        figures.sources_figure(mouse),
        f"{name} sources of reward",
        (
            "What the combined model is paid in. It knows no habits and has one set of weights throughout, "
            "so it can disagree with the timeline of motives."
        ),
    )
    return [
        ui.columns(losses([mouse]), html.Div([ui.card("Fit across trials", likelihood), exploration(mouse)])),
        ui.columns(
            ui.card("Steps to each reward", steps if mouse.steps_to_reward else ui.hint("It was never rewarded.")),
            ui.card("Sources of reward", sources),
        ),
    ]


def exploration(mouse: Curiosity) -> View:
    rows = [
        (EXPLORATION_LABELS[name], "too few steps" if value is None else f"{value:.3f}")
        for name, value in mouse.exploration
    ]
    about = ui.hint("Each junction is a T. The stem leads in from the entrance, and the two bars lead deeper.")
    return ui.card("How it explores", ui.table(["Measure", "Value"], rows), about)


def parameters(mouse: Curiosity) -> View:
    has_lapse = any(each.parameters.epsilon for each in mouse.models.values())
    rows = []
    for name, fit in mouse.models.items():
        own = fit.parameters
        weights = (f"{each:.3g}" if each else "" for each in (own.eta_novelty, own.eta_uncertainty, fit.eta_raw_kl))
        lapse = [f"{own.epsilon:.2g}, {own.decay:.4g}"] if has_lapse else []
        rows.append(
            [figures.label(name), f"{own.alpha:.3g}", f"{own.gamma:.3g}", *weights, *lapse, "; ".join(fit.remarks)]
        )
    header = ["Model", *WEIGHTS.values(), "The same, unscaled", *["Lapse, decay"] * has_lapse, "Take care"]
    return ui.card(None, ui.folded("The fitted parameters", ui.table(header, rows)))


def motives(timeline: Result | None) -> View:
    if timeline is None:
        return None
    how = "Each bar shares out the probability of one block of bouts. Turning biases are allowed for throughout."
    figure = ui.chart(timeline_figure(timeline, timeline.lead), f"{timeline.subject} motives", how)
    doubts = convergence(timeline)
    warning = ui.problems("The search did not fully converge", doubts, "caution") if doubts else None
    return ui.card(
        "What was driving it, block by block",
        warning,
        result_view.switch(timeline, None),
        ui.hint(
            "Novelty and uncertainty rise and fall together, and are often taken for each other in a single block."
        ),
        figure,
        ui.structure_key(timeline.structures),
    )


def _span(*all_maps: RewardMaps) -> float:
    return float(np.abs([each.reward[:-1] for maps in all_maps for each in (maps.early, maps.late)]).max()) or 1.0


def reward_maps(name: str, maps: RewardMaps | None, ports: Sequence[int], span: float | None = None) -> View:
    if maps is None:
        return None
    halves = []
    for half, each in (("Early", maps.early), ("Late", maps.late)):
        how = f"{half} half. Red nodes attract, and a star marks the peak. Rings mark water."
        if each.held_out_loss is not None:
            how += f" Held-out loss {each.held_out_loss:.3f}, against {CHANCE:.3f} by chance."
        figure = figures.labyrinth_figure("Inferred reward", each.reward, ports, span or _span(maps))
        halves.append(ui.chart(figure, f"{name} {half.lower()} reward map", how))
    peak = peak_sentence(maps.late, ports)
    return ui.card(f"Rewards that would explain the choices: {name}", html.P(peak), ui.columns(*halves))


def recovery(design: Design, mice: Sequence[Curiosity | None]) -> View:
    rows, right = [], 0
    for number, mouse in enumerate(mice):
        true = design.cohorts[design.cohort_of(number)]
        if mouse:
            fitted = mouse.models[model_of(true)].parameters
            right += mouse.best == model_of(true)
            pairs = (f"{getattr(true, key):.3g} → {getattr(fitted, key):.3g}" for key in WEIGHTS)
            rows.append([mouse.subject, model_of(true), mouse.best, *pairs])
    header = ["Simulated mouse", "Generating model", "Chosen (BIC)", *WEIGHTS.values()]
    said = f"The generating model was chosen for {right} of {len(rows)} simulated mice."
    return ui.card("What came back", html.P(said), ui.folded("True and fitted weights", ui.table(header, rows)))


def groups(mice: Sequence[Curiosity], members: Members) -> list[View]:
    curves = [
        np.interp(TENTHS * each.trials, each.by_trial.last_trial, each.by_trial.log_likelihood["combined"]).tolist()
        for each in mice
    ]
    across = curves_figure(
        curves,
        lines_of(members, [each.subject for each in mice]),
        "Log-likelihood for each choice",
        "tenth of the trials",
        is_share=False,
    )
    points = "A point for each mouse; the dashed line is chance."
    means = f"Higher is better, and chance is -{CHANCE:.3f}. Bands are 95% intervals for a group's mean."
    verdicts = [ui.verdict(each) for each in mouse_verdicts(mice)]
    parts = [
        ui.card("What the models show", verdicts) if verdicts else None,
        ui.columns(
            losses(mice), ui.chart_card("By model and by mouse", figures.losses_figure(mice, members), "losses", points)
        ),
        ui.chart_card("The combined model across trials", across, "likelihood across trials", means),
    ]
    timelines = [each.timeline for each in mice if each.timeline]
    if len(timelines) == len(mice):
        parts.append(groups_view.every_timeline(timelines, members))
    mapped = {group: [each for at in own if (each := mice[at].reward_maps)] for group, own in members.items()}
    pooled = {group: pooled_maps(maps) for group, maps in mapped.items() if maps}
    for group, maps in pooled.items():
        ports = sorted({port for at in members[group] for port in mice[at].ports})
        parts.append(reward_maps(group, maps, ports, _span(*pooled.values())))
    return parts
