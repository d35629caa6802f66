from collections import Counter

from conftest import ROOT


def test_no_template_hides_another():
    """The jobs' folders of templates are one search path."""
    names = Counter(path.name for path in ROOT.glob("src/pgspec/jobs/**/templates/*"))
    assert names and [name for name, count in names.items() if count > 1] == []
