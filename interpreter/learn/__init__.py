"""Learn a policy for any game by self-play.

Importing the package costs nothing; LLVM and numpy are loaded by the modules that need them.
"""
