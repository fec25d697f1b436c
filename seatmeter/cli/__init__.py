"""One module for each group of commands. main.py imports only the one that is asked for."""
