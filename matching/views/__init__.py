"""The pages of taxonomy matching."""
