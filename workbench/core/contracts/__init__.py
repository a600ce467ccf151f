"""What particular worlds and their learners share, beyond the seats."""
