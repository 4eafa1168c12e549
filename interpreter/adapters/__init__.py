"""What `adut.pettingzoo`, `adut.openspiel` and `adut.vector` share. Nothing here needs an extra."""
