"""What a person can ask for, free of Discord's types. Each action takes a `Request` and answers it."""
