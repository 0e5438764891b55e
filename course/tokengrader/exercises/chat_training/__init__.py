"""Hidden tests of 12-chat-training."""

from tokengrader.exercises.chat_training.append_turn import APPEND_TURN
from tokengrader.exercises.chat_training.chat_parts import CHAT_PARTS
from tokengrader.exercises.chat_training.find_drift import FIND_DRIFT
from tokengrader.exercises.chat_training.forged_markers import FORGED_MARKERS
from tokengrader.exercises.chat_training.loss_mask import LOSS_MASK
from tokengrader.exercises.chat_training.lost_characters import LOST_CHARACTERS
from tokengrader.exercises.chat_training.stream_until import STREAM_UNTIL
from tokengrader.exercises.chat_training.truncate_chat import TRUNCATE_CHAT

__all__ = [
    "APPEND_TURN",
    "CHAT_PARTS",
    "FIND_DRIFT",
    "FORGED_MARKERS",
    "LOSS_MASK",
    "LOST_CHARACTERS",
    "STREAM_UNTIL",
    "TRUNCATE_CHAT",
]
