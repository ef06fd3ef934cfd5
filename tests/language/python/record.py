results = []


def record(*values):
    results.extend(repr(value) for value in values)


def fails(work):
    """Records the class of the error that the work raises."""
    try:
        record("no error", work())
    except Exception as error:
        record(type(error).__name__)
