"""Hidden tests of 13-own-model."""

from tokengrader.exercises.own_model.adam_step import ADAM_STEP
from tokengrader.exercises.own_model.backward import BACKWARD
from tokengrader.exercises.own_model.contenders import CONTENDERS
from tokengrader.exercises.own_model.forward import FORWARD
from tokengrader.exercises.own_model.loss_and_gradient import LOSS_AND_GRADIENT
from tokengrader.exercises.own_model.make_batch import MAKE_BATCH
from tokengrader.exercises.own_model.product_gradients import PRODUCT_GRADIENTS
from tokengrader.exercises.own_model.sample_token import SAMPLE_TOKEN
from tokengrader.exercises.own_model.steps_within import STEPS_WITHIN

__all__ = [
    "ADAM_STEP",
    "BACKWARD",
    "CONTENDERS",
    "FORWARD",
    "LOSS_AND_GRADIENT",
    "MAKE_BATCH",
    "PRODUCT_GRADIENTS",
    "SAMPLE_TOKEN",
    "STEPS_WITHIN",
]
