"""What a screen or an action is written against: keys, links and requests."""
