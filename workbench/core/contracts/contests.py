"""An environment in which any number of learners meet in pairs."""

from workbench.core.models import Environment, World


class Contest(Environment):
    """Each learner meets each, once in either seat of a game of two. Every match has fresh copies of both."""

    open_field = True

    def game(self) -> World:
        raise NotImplementedError

    def meets_itself(self) -> bool:
        """Whether a learner's matches against its own copy count."""
        raise NotImplementedError
