"""The Textual app: it paints frames and passes input to `views`."""
