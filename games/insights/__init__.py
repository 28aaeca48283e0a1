"""An app's figures for each day and each scenario: totals that name no player."""
