"""The line that explains a method in the report."""

import pytest

from lmgeom import Method
from lmgeom.paraphrase import methods
from lmgeom.pipeline.paraphrase import _about


@pytest.mark.parametrize("name", methods.names())
def test_a_built_in_method_has_a_whole_sentence(name):
    line = _about(methods.find(name).define())
    assert line.endswith(".")
    assert not line.startswith("Given by")


def test_a_users_class_gives_its_first_line_or_its_name():
    class Described(Method):
        """
        Counts letters.

        And more.
        """

    class Bare(Described):
        pass

    assert _about(Described()) == "Counts letters."
    assert _about(Bare()) == "Given by the class Bare."
