"""The one exception that carries a message for the admin."""


class ClusterError(Exception):
    """Its text gives the cause and the fix."""
