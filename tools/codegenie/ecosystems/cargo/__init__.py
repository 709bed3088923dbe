"""Rust's Cargo."""
