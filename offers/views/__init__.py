"""The pages of offers and imports."""
