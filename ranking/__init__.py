"""French text to vectors, learning-to-rank objectives and retrieval metrics. No Django."""
