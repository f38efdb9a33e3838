"""The service: intake, workflows, GitHub access and publishing. Holds all credentials."""
