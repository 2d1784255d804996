"""A methods paragraph, written from the settings that were used, with its sources."""

from dsl_core.analysis.checks import checks_for
from dsl_core.analysis.curiosity.fitting import extras_for
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.settings import Settings
from dsl_core.wording.phrases import CARRY_OVERS, listed

DSL = "James, Bethus and Muzy. Inferring time-varying internal models of agents through Dynamic Structure Learning."
TALK = (
    "Blank. Explaining animal learning through reinforcement learning, reward parameterization, "
    "and evolving world models (talk)."
)
LABYRINTH = (
    "Rosenberg, Zhang, Perona and Meister (2021). "
    "Mice in a labyrinth show rapid learning, sudden insight, and efficient exploration."
)
PARTICLES = (
    "Lindsten, Jordan and Schön (2014). Particle Gibbs with ancestor sampling. "
    "Journal of Machine Learning Research 15, 2145-2184."
)
GROUP_METHODS = (
    "Groups were compared with the animal as the unit, by permutation tests on Welch's t with Holm's correction. "
    "Intervals are Welch's, with Bonferroni's correction, and reach 0 wherever the test does not rule it out."
)
PRIORS = {
    "paper": "the restaurant-process prior of [1]",
    "restaurant": "a plain restaurant-process prior",
    "sticky": "a sticky Markov prior",
}


def methods(settings: Settings | CuriositySettings, maze: str, version: str) -> tuple[str, list[str]]:
    """The paragraph, and the references that its numbers point to."""
    opening = (
        f"Choices in the maze ({maze}) were analysed with DSL Dashboard {version}, with random seed {settings.seed}."
    )
    sentences, sources = _of_fit(settings) if isinstance(settings, Settings) else _of_curiosity(settings)
    return " ".join([opening, *sentences]), sources


def _of_fit(settings: Settings) -> tuple[list[str], list[str]]:
    unit = f"block of {settings.block_episodes} episodes" if settings.block_episodes else "session"
    search, sources = settings.search, [DSL]
    assumptions = listed([f"{CARRY_OVERS[name]} ({name})" for name in settings.carry_overs], "or that")
    choice = "; the more likely reading is reported" if len(settings.carry_overs) > 1 else ""
    fitted_reward = "Reward size was fitted where a rule allows, and was otherwise"
    estimated = (
        "Parameters were estimated for each animal by expectation-maximisation "
        f"from at least {search.starts} starting timelines."
    )
    sentences = [
        f"Dynamic Structure Learning [1] assigned each {unit} to one of the structures "
        f"{listed(settings.structures, 'or')}, under {PRIORS[settings.prior_name]}.",
        f"{fitted_reward if settings.fit_reward_size else 'A reward counted as'} {settings.reward_size:g}.",
        f"It was assumed that {assumptions}{choice}.",
        "Parameters were held fixed at given values." if settings.parameters else estimated,
    ]
    if "separate" in settings.carry_overs:
        sources.append(PARTICLES)
        sentences.append(
            "Under separate, timelines were sampled by a conditional particle filter with ancestor sampling [2] "
            f"({search.particles} particles, look-ahead {search.look_ahead}), "
            f"with {search.extra_moves} Metropolis moves after each sweep."
        )
    if "switch" in checks_for(settings):
        sentences.append(
            "A switch counted as supported if the best switching fit beat the best single structure, both with the "
            "maze's fixed path preferences, by more than the BIC penalty. "
            "Intervals for parameters are 95% profile-likelihood intervals."
        )
    return sentences, sources


def _of_curiosity(settings: CuriositySettings) -> tuple[list[str], list[str]]:
    trial = {
        "bout": "a bout",
        "reward": "a run from reward to reward",
        None: "a bout or, with several ports, a run from reward to reward",
    }[settings.trial]
    how = "evaluated at fixed parameters" if settings.parameters else "fitted by maximum likelihood"
    lapse, sources = ", with a decaying lapse" if settings.lapse else "", [TALK, LABYRINTH]
    sentences = [
        "Q-learning with novelty and uncertainty bonuses [1] "
        f"(Dirichlet prior count {settings.prior_count:g}{lapse}) was {how} for each mouse.",
        f"Each junction choice was scored by the values as they stood before its trial, which was {trial}.",
        "Exploration efficiency and turning biases follow [2].",
    ]
    if extras_for(settings):
        sources.append(DSL)
        sentences.append(
            "Held-out losses are on the second half of each mouse's choices, with parameters fitted to the first. "
            "Motives over blocks of bouts were inferred by Dynamic Structure Learning [3], "
            "and reward maps by maximum-entropy inverse reinforcement learning."
        )
    return sentences, sources
