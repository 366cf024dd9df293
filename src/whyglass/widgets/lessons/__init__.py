"""Small widgets that show a method at work, or check a student's answer."""

from whyglass.widgets.lessons.pdp_steps import PdpSteps
from whyglass.widgets.lessons.question import Question
from whyglass.widgets.lessons.shuffle import Shuffle

__all__ = ["PdpSteps", "Question", "Shuffle"]
