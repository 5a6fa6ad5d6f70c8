"""The steps on files: what the commands, MLproject and Galaxy all reach."""
