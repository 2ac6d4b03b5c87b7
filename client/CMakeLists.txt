# The client library and the programs built on it.
