"""Tells the C code where any numpy.random.BitGenerator keeps its fields."""

from numpy.random.bit_generator import BitGenerator as BitGenerator
from numpy.random.bit_generator import SeedlessSeedSequence

from .._binding import lib, native
from .._binding.layouts import offset_of_field


def describe_fields() -> None:
    sequence = SeedlessSeedSequence()
    probe = type("Probe", (BitGenerator,), {"__slots__": ()})(sequence)
    native.import_numpy()
    lib.xt_bit_generator_layout = {
        "sequence": offset_of_field(probe, sequence, "the seed sequence"),
        "lock": offset_of_field(probe, probe.lock, "the lock"),
        "capsule": offset_of_field(probe, probe.capsule, "the capsule"),
        "callbacks": native.callbacks_address(probe.capsule) - id(probe),
    }
