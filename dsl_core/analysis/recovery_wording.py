"""A recovery study in plain sentences."""

from dsl_core.analysis.recovery import Recovery
from dsl_core.analysis.wording import counted, with_interval


def recovery_sentences(recovery: Recovery) -> list[str]:
    sentences = []
    if recovery.table:
        worst = min(recovery.table, key=lambda row: row.right.value)
        right = sum(row.right.value * row.sessions for row in recovery.table) / sum(
            row.sessions for row in recovery.table
        )
        sentences.append(
            f"Over {counted(len(recovery.trials), 'simulated animal')}, {right:.1%} of sessions got the right strategy."
        )
        if worst.right.value < 1:
            sentences.append(
                f"The hardest was {worst.structure} in the case {worst.case}: {with_interval(worst.right)}."
            )
    if share := recovery.confident_right:
        sentences.append(f"Of the sessions given a probability of 90% or more, {with_interval(share)} were right.")
    if share := recovery.switches_found:
        sentences.append(
            f"A switch was supported in {with_interval(share)} of the {share.count} animals that switched."
        )
    if share := recovery.false_switches:
        sentences.append(f"A switch was wrongly supported in {with_interval(share)} of the {share.count} that did not.")
    if recovery.unstable:
        sentences.append(
            f"Left out because learning was unstable at these parameters: {counted(recovery.unstable, 'animal')}."
        )
    if recovery.unconverged:
        sentences.append(f"Flagged as not converged, and counted all the same: {counted(recovery.unconverged, 'fit')}.")
    return sentences
