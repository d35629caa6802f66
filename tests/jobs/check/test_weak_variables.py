"""A verdict on reordered memory says which variables it is about."""

import pytest
from conftest import CATALOGUE, edit

from pgspec.jobs.check.targets import Target
from pgspec.jobs.check.weak_variables import weak_variables
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project


@pytest.mark.parametrize(
    ("model", "names"),
    [
        ("latch/weak", ("work", "is_set", "maybe_sleeping")),
        ("latch/in-order", None),
        ("clog/barrier-weak", ("groupMember", "groupNext", "memberPage", "sem")),
    ],
)
def test_they_are_read_from_the_spec(model, names):
    assert weak_variables(Target.of_model(CATALOGUE.model(model))) == names


def test_a_spec_that_does_not_name_them_is_not_taken_to_be_sequentially_consistent(own_project):
    edit(own_project / "specs/ClogGroup.tla", "WeakVariables ==", "Unnamed ==")
    model = Catalogue(Project(own_project)).model("clog/barrier-weak")
    assert weak_variables(Target.of_model(model)) == ()
