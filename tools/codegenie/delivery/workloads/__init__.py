"""The formats that say what runs an image."""
