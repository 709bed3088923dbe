""".NET projects and NuGet."""
