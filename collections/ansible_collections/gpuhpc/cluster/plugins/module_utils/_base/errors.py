"""The one exception that carries a message for the admin."""


class ClusterError(Exception):
    """A failure whose text gives the cause and the fix. A module returns its details beside the text."""

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details
