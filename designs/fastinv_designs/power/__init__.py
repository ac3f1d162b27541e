"""Powers, chains of squarings and ElGamal decryption, on any multiplier."""

from .design import Decryptor, Power, Squarer

__all__ = ["Decryptor", "Power", "Squarer"]
