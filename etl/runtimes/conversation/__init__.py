"""Makes evidence for any client that logs each response whole, in one record. Its parser only has to decode."""
