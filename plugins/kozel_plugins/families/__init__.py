"""Each family of games: its flow, and the settings, moments and questions that house rules attach to."""
