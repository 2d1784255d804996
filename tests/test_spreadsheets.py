import pytest

from dsl_core.errors import InputError
from dsl_core.spreadsheets import workbook


def test_a_table_too_long_for_excel_is_refused_not_cut_short():
    with pytest.raises(InputError, match="more rows than Excel allows"):
        workbook({"timelines": [[1]] * (2**20 + 1)})
