"""Finding new steps: by trials, and by fitting the templates of known steps to other objects."""

TEMPLATE_KERNELS = ("lifelab.engines.kernels.steps.loading", "lifelab.engines.kernels.steps.matching")
TRIAL_KERNELS = ("lifelab.engines.kernels.steps.trials",)
