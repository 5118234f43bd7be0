"""From paths to a `Project`. `interface` says what each kind of source must give."""
