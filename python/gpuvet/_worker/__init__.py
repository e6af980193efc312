"""What runs inside a worker process for a Python target. Nothing here is public."""
