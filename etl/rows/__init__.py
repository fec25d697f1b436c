"""The rows that loading stores, each declared once."""
