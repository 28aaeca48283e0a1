"""An app's settings, ladders and scenarios as one document, which another app can match."""
