"""What is worth doing next: what-ifs and findings."""
