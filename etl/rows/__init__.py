"""The rows that loading stores, each declared once. Their tables, inbox checks and privacy all follow from here."""
