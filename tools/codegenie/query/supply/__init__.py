"""Third parties' packages: who has them, by which chain, and what is known against them."""
