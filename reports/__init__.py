"""Views, to one prepared set of figures, to PDF, mail, JSON and terminal."""
