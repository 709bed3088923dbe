"""npm, pnpm, Yarn and Bun, and the task runners above them."""
