"""A methods paragraph, written from the settings that were used, with its sources."""

from dsl_core.analysis.curiosity.fitting import extras_for
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.wording import CARRY_OVERS, listed

DSL = "James, Bethus and Muzy. Inferring time-varying internal models of agents through Dynamic Structure Learning."
TALK = "Blank. Explaining animal learning through reinforcement learning, reward parameterization, and evolving world models (talk)."
LABYRINTH = "Rosenberg, Zhang, Perona and Meister (2021). Mice in a labyrinth show rapid learning, sudden insight, and efficient exploration."
PARTICLES = "Lindsten, Jordan and Schön (2014). Particle Gibbs with ancestor sampling. Journal of Machine Learning Research 15, 2145-2184."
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
    reward = (
        "Reward size was fitted where a rule allows, and was otherwise"
        if settings.fit_reward_size
        else "A reward counted as"
    )
    search, is_sampled = settings.search, "separate" in settings.carry_overs
    sentences = [
        f"Dynamic Structure Learning [1] assigned each {unit} to one of the structures {listed(settings.structures, 'or')}, "
        f"under {PRIORS[settings.prior_name]}. {reward} {settings.reward_size:g}.",
        f"It was assumed that {listed([f'{CARRY_OVERS[name]} ({name})' for name in settings.carry_overs], 'or that')}"
        + ("; the more likely reading is reported." if len(settings.carry_overs) > 1 else "."),
        "Parameters were held fixed at given values."
        if settings.parameters
        else f"Parameters were estimated for each animal by expectation-maximisation from at least {search.starts} starting timelines.",
    ]
    if is_sampled:
        sentences.append(
            f"Under separate, timelines were sampled by a conditional particle filter with ancestor sampling [2] ({search.particles} "
            f"particles, look-ahead {search.look_ahead}), with {search.extra_moves} Metropolis moves after each sweep."
        )
    if not settings.timeline_only and not settings.parameters:
        sentences.append(
            "A switch counted as supported if the best switching fit beat the best single structure, both with the maze's fixed path "
            "preferences, by more than the BIC penalty. Intervals for parameters are 95% profile-likelihood intervals."
        )
    return sentences, [DSL, *[PARTICLES] * is_sampled]


def _of_curiosity(settings: CuriositySettings) -> tuple[list[str], list[str]]:
    trial = {
        "bout": "a bout",
        "reward": "a run from reward to reward",
        None: "a bout or, with several ports, a run from reward to reward",
    }
    how = "evaluated at fixed parameters" if settings.parameters else "fitted by maximum likelihood"
    sentences = [
        f"Q-learning with novelty and uncertainty bonuses [1] (Dirichlet prior count {settings.prior_count:g}"
        f"{', with a decaying lapse' * settings.lapse}) was {how} "
        f"for each mouse. Each junction choice was scored by the values as they stood before its trial, which was {trial[settings.trial]}.",
        "Exploration efficiency and turning biases follow [2].",
    ]
    if extras_for(settings):
        sentences.append(
            "Held-out losses are on the second half of each mouse's choices, with parameters fitted to the first. Motives over blocks "
            "of bouts were inferred by Dynamic Structure Learning [3], and reward maps by maximum-entropy inverse reinforcement learning."
        )
    return sentences, [TALK, LABYRINTH, *[DSL] * bool(extras_for(settings))]
