"""Gradle builds."""
