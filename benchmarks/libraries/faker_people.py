"""Test records from Faker."""

import zlib

from faker import Faker

Faker.seed(1)
fake = Faker()
records = [(fake.name(), fake.address(), fake.phone_number()) for _ in range(1500)]
print(zlib.crc32(repr(records).encode()))
