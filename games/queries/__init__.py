"""Every read, a file a subject. Each takes the caller and returns shapes."""
