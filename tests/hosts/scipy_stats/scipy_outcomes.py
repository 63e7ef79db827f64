"""What a call of SciPy's returns, raises and warns of, with the line that each warning names."""

import warnings

from helpers import is_a_slip


def result_and_warnings(work):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = work()
        except Exception as error:
            if is_a_slip(error):
                raise
            result = type(error), str(error)
    return result, [(str(each.message), each.filename, each.lineno) for each in caught]
