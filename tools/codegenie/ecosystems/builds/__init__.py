"""Each project's build tool and commands."""
