"""The report's sections. A module named after a built-in probe has `render(summary, page)`."""
