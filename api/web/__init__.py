"""What is served outside the two APIs: health checks and error pages."""
