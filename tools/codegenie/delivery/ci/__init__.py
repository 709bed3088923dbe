"""CI providers' pipelines, and what their jobs run."""
