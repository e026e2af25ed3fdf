"""The review pages, and the JSON routes that their scripts call."""
