"""This package talks to the services that the user has configured."""
