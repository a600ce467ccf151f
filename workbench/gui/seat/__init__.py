"""Taking a seat: a person plays in place of a learner."""
