"""What every widget is built on: traits, requests, lifetime and the picture."""
