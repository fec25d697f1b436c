"""Works out an account's windows, what a point of its meter buys, and when it runs out."""
