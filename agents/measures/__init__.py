"""The measures of a guess, none of them learned, and the funnel that shortlists by them."""
