"""install() and all that it needs: hosts, patches, the self-check and the observers."""
