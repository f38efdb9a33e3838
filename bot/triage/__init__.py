"""Why a CI job failed."""
