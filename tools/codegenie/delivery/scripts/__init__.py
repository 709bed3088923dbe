"""Shell scripts, Makefiles and package scripts, as CI jobs and people call them."""
