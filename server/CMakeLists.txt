# The conicast program.
