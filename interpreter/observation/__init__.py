"""What a viewer has seen as a vector of fixed size, made in native code."""
