"""Compares the main model's Laplace draws with exact ones from NumPyro's NUTS.

Usage: python -m benchmarks.nuts DATA_FOLDER    (after `pip install numpyro`)

Both target the same posterior: the weighted likelihood without the cluster correction, under the
prior whose sizes the fit chose. The density is written again here, so it also checks the fit's.
"""

import sys
from dataclasses import replace
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.stats import norm, t
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import MCMC, NUTS

from inference import shipped
from inference.body import Floats
from inference.curves import MAX_TALLNESS, SPLINES
from inference.distribution import STRAY_SHARE, STRAY_WIDTH
from inference.fitted import FittedPopulation
from inference.fitting import prepare
from inference.main_model import MainFit, fit_main
from inference.posterior import Posterior
from inference.shipped.build import FILES
from inference.survey import Survey
from inference.survey_files.reader import read_survey

jax.config.update("jax_enable_x64", True)
WARM_UP, DRAWS = 300, 3000
PEOPLE_JUDGED = 500


def negative_log_posterior(fit: MainFit, coefficients: jax.Array) -> jax.Array:
    rows, prior = fit.rows, fit.mode.prior
    location, log_scale, skew, tails, slope, scale_slope = (coefficients @ rows.basis.T)[:, rows.cohort]
    log_scale += scale_slope * jnp.clip(rows.tallness, -MAX_TALLNESS, MAX_TALLNESS)
    residual = (rows.log_value - location - slope * rows.tallness) / jnp.exp(log_scale)

    def normal_score(residual: jax.Array) -> jax.Array:
        bent = jnp.sinh(skew) + residual * jnp.cosh(skew) * jnp.exp(tails)
        return jnp.sinh((jnp.arcsinh(bent) - skew) / jnp.exp(tails))

    score, jacobian = jax.jvp(normal_score, (residual,), (jnp.ones_like(residual),))
    stray = t.pdf(residual, 2, scale=STRAY_WIDTH / np.sqrt(2))
    density = (1 - STRAY_SHARE) * norm.pdf(score) * jacobian + STRAY_SHARE * stray
    departure = (coefficients - prior.mean).ravel()
    return departure @ prior.precision @ departure / 2 - rows.count @ (jnp.log(density) - log_scale)


def sample(fit: MainFit) -> tuple[Floats, str]:
    """Draws, [draw, curve, spline], and diagnostics. The Laplace fit only sets the coordinates."""
    mode, root = fit.mode.coefficients, np.linalg.cholesky(fit.mode.covariance)
    kernel = NUTS(
        potential_fn=lambda white: negative_log_posterior(fit, mode + (root @ white).reshape(mode.shape)),
        adapt_mass_matrix=False,
    )
    chain = MCMC(kernel, num_warmup=WARM_UP, num_samples=DRAWS, progress_bar=False)
    chain.run(jax.random.key(0), init_params=np.random.default_rng(0).standard_normal(mode.size))
    white = np.asarray(chain.get_samples())
    diagnostics = (
        f"{effective_sample_size(white[None]).min():,.0f} | {chain.get_extra_fields()['diverging'].sum()}"
    )
    return mode + (white @ root.T).reshape(-1, *mode.shape), diagnostics


def report(name: str, survey: Survey, parent: FittedPopulation | None) -> None:
    survey, coverages = prepare(replace(survey, stratum=None, cluster=None))
    fit = fit_main(survey, coverages, parent)
    draws, diagnostics = sample(fit)
    differences, widths = [], []
    for index, (sex, model) in enumerate(fit.models.items()):
        ours = model.posterior()
        exact = Posterior.from_draws(
            model.coverage, model.height, draws[..., index * SPLINES :][..., :SPLINES]
        )
        people = survey.of_sex(sex)
        for row in np.random.default_rng(0).permutation(len(people))[:PEOPLE_JUDGED]:
            body = int(people.age[row]), people.height_cm[row]
            laplace, nuts = (each.at(*body).standing(people.weight_kg[row]) for each in (ours, exact))
            differences.append(abs(laplace.percentile - np.median(nuts.draws)))
            widths.append((laplace.high - laplace.low) / (nuts.high - nuts.low))
    narrow, usual, wide = np.percentile(widths, [2.5, 50, 97.5])
    print(
        f"| {name} | {np.median(differences):.2f} | {max(differences):.2f} "
        f"| {usual:.2f} ({narrow:.2f}-{wide:.2f}) | {diagnostics} |",
        flush=True,
    )


def main(data_folder: Path) -> None:
    us = FittedPopulation.from_bytes(shipped.read("us"))
    nhanes, vietnam = (read_survey([data_folder / FILES[code]]).survey for code in ("us", "vn"))
    print("| Survey | Median difference | Largest | Width ratio (95% of people) | Least ESS | Divergences |")
    print("|---|---|---|---|---|---|")
    report("Vietnam, 300 people", vietnam.take(np.random.default_rng(0).permutation(len(vietnam))[:300]), us)
    report("Vietnam", vietnam, us)
    report("NHANES", nhanes, None)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
