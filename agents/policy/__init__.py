"""The learned policy at play time: a shortlist, its features and one forward pass. No torch."""
