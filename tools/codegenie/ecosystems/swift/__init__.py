"""The Swift Package Manager."""
