"""The mathematics: what each job takes and gives, its gmpy2 oracle, and the inputs that test it."""
