"""The audit of an account's weekly allowance: who used it, and when it runs out."""
