"""What a query needs of the past, and no gather of today can have put into the context."""
