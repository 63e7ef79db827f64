"""What watches a program's calls: the profile and the verification."""
