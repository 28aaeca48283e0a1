"""Push notifications, by Web Push and by Firebase Cloud Messaging."""
