"""The dashboard's pages, a module for each tab."""
