"""The `curiosity` command."""

from argparse import Namespace

from dsl_core import api
from dsl_core.analysis.curiosity import wording
from dsl_core.analysis.wording import timeline_in_brief
from dsl_core.cli import printing
from dsl_core.cli.inputs import read_inputs
from dsl_core.cli.options import given, parameters_in


def run(options: Namespace) -> None:
    fields = given(options, "seed", "trial", "layer", "prior_count", "lapse", "models_only") | parameters_in(options)
    settings = api.CuriositySettings.checked(options.parameters or "", fields)
    records = read_inputs(options, *options.files)
    with printing.progress("Fitting") as progress:
        mice = api.fit_all_curiosity(records, settings, options.workers, progress)
    print(printing.subjects_json(mice) if options.json else _readable(mice))


def _readable(mice: list[api.Curiosity]) -> str:
    losses = {each.subject: each.loss for each in mice} | {"(mean)": wording.mean_of([each.loss for each in mice])}
    if held_out := wording.mean_of([each.rivals.held_out for each in mice if each.rivals]):
        losses["(mean, held out)"] = held_out
    rows = [[name, *(f"{own[model]:.4f}" for model in mice[0].loss)] for name, own in losses.items()]
    sentences = [f"{each.headline}. {each.detail}" for each in wording.verdicts(mice)]
    for mouse in mice:
        if timeline := mouse.timeline:
            support = "" if timeline.switch_supported or not timeline.lead.switches else " (no switch is supported)"
            sentences.append(
                f"{mouse.subject}: {timeline_in_brief(timeline.sessions, timeline.lead.timeline, 'block')}{support}."
            )
    return f"{printing.table(['subject', *mice[0].loss], rows)}\n\n{printing.paragraphs(sentences)}".rstrip()
