"""What compiled code is written with: the numba decorators, and values that fill a vector register."""
