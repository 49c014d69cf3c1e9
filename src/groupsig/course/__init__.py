"""What the course's notebooks need beside the schemes.

`explain` shows a step beside a run of it, `turn` makes a slider, and `check` marks an exercise.
The lessons' own props, `tiny` and `pictures`, are no part of the public interface.
"""

from groupsig.course.controls import turn
from groupsig.course.explanations import Explanation, explain
from groupsig.course.marks import Mark, check
from groupsig.course.plots import class_plot
from groupsig.course.refusals import refused
from groupsig.course.times import milliseconds

__all__ = [
    "Explanation",
    "Mark",
    "check",
    "class_plot",
    "explain",
    "milliseconds",
    "refused",
    "turn",
]
