"""Built container images."""
