"""PHP's Composer."""
