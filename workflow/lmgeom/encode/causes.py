"""Other libraries' errors, cut down to fit in a message of ours."""


def cause_of(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__).strip().rstrip(".:")
