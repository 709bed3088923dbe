"""Ruby's gems and Bundler."""
