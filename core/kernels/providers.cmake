# The providers that need compiler flags or libraries of their own.
