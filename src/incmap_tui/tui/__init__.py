"""The Textual app: it shows the explorer's frames and passes input on."""
