"""Why a listing could not be made."""


class ListingError(Exception):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(f"error: {message}\nhint: {hint}")
        self.message, self.hint = message, hint


class ConfigError(ListingError):
    """`.codegenie/config.yaml` is wrong."""
