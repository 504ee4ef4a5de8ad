"""What Landingpad asks of gdb, beyond its commands."""
