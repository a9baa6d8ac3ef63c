"""All that measures a guess and learns nothing: counting, the pool, measures and the funnel."""
