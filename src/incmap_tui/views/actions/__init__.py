"""What each key does. `views.keys` names the actions, and `views.controls` calls them."""
