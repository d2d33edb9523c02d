"""What tables and nights share: a stored state that changes under a lock, and acts at its deadlines."""
