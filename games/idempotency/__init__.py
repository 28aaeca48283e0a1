"""Making a request safe to repeat under an `Idempotency-Key`."""
