"""Things to tell the user, held as a catalogue key and its facts until a language is known."""


class Message:
    def __init__(self, key: str, /, **facts: object) -> None:
        self.key = key
        self.facts = facts


class DataError(Exception):
    """A problem with the data or a file."""

    status = 1

    def __init__(self, key: str, /, **facts: object) -> None:
        super().__init__(key, facts)
        self.message = Message(key, **facts)


class UsageError(DataError):
    """A wrong command line."""

    status = 2
