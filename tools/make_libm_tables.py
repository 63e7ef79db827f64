"""Computes the tables of csrc/math/libm/kernel.h.

Those of exp, log and pow must equal the ones in Arm's Optimized Routines (2018, MIT licence), which
glibc uses. Their definitions are Arm's, and so are the points of log's table, which came from a
search.
"""

import struct

import mpmath as mp
from generated import c_array, publish

mp.mp.dps = 60
CELLS = 128

LOG_INVERSES = """
    1.734f0c3e0de9fp+0 1.713786a2ce91fp+0 1.6f26008fab5a0p+0 1.6d1a61f138c7dp+0
    1.6b1490bc5b4d1p+0 1.69147332f0cbap+0 1.6719f18224223p+0 1.6524f99a51ed9p+0
    1.63356aa8f24c4p+0 1.614b36b9ddc14p+0 1.5f66452c65c4cp+0 1.5d867b5912c4fp+0
    1.5babccb5b90dep+0 1.59d61f2d91a78p+0 1.5805612465687p+0 1.56397cee76bd3p+0
    1.54725e2a77f93p+0 1.52aff42064583p+0 1.50f22dbb2bddfp+0 1.4f38f4734ded7p+0
    1.4d843cfde2840p+0 1.4bd3ec078a3c8p+0 1.4a27fc3e0258ap+0 1.4880524d48434p+0
    1.46dce1b192d0bp+0 1.453d9d3391854p+0 1.43a2744b4845ap+0 1.420b54115f8fbp+0
    1.40782da3ef4b1p+0 1.3ee8f5d57fe8fp+0 1.3d5d9a00b4ce9p+0 1.3bd60c010c12bp+0
    1.3a5242b75dab8p+0 1.38d22cd9fd002p+0 1.3755bc5847a1cp+0 1.35dce49ad36e2p+0
    1.34679984dd440p+0 1.32f5cceffcb24p+0 1.3187775a10d49p+0 1.301c8373e3990p+0
    1.2eb4ebb95f841p+0 1.2d50a0219a9d1p+0 1.2bef9a8b7fd2ap+0 1.2a91c7a0c1babp+0
    1.293726014b530p+0 1.27dfa5757a1f5p+0 1.268b39b1d3bbfp+0 1.2539d838ff5bdp+0
    1.23eb7aac9083bp+0 1.22a012ba940b6p+0 1.2157996cc4132p+0 1.201201dd2fc9bp+0
    1.1ecf4494d480bp+0 1.1d8f5528f6569p+0 1.1c52311577e7cp+0 1.1b17c74cb26e9p+0
    1.19e010c2c1ab6p+0 1.18ab07bb670bdp+0 1.1778a25efbcb6p+0 1.1648d354c31dap+0
    1.151b990275fddp+0 1.13f0ea432d24cp+0 1.12c8b7210f9dap+0 1.11a3028ecb531p+0
    1.107fbda8434afp+0 1.0f5ee0f4e6bb3p+0 1.0e4065d2a9fcep+0 1.0d244632ca521p+0
    1.0c0a77ce2981ap+0 1.0af2f83c636d1p+0 1.09ddb98a01339p+0 1.08cabaf52e7dfp+0
    1.07b9f2f4e28fbp+0 1.06ab58c358f19p+0 1.059eea5ecf92cp+0 1.04949cdd12c90p+0
    1.038c6c6f0ada9p+0 1.02865137932a9p+0 1.0182427ea7348p+0 1.008040614b195p+0
    1.fe01ff726fa1ap-1 1.fa11cc261ea74p-1 1.f6310b081992ep-1 1.f25f63ceeadcdp-1
    1.ee9c8039113e7p-1 1.eae8078cbb1abp-1 1.e741aa29d0c9bp-1 1.e3a91830a99b5p-1
    1.e01e009609a56p-1 1.dca01e577bb98p-1 1.d92f20b7c9103p-1 1.d5cac66fb5ccep-1
    1.d272caa5ede9dp-1 1.cf26e3e6b2ccdp-1 1.cbe6da2a77902p-1 1.c8b266d37086dp-1
    1.c5894bd5d5804p-1 1.c26b533bb9f8cp-1 1.bf583eeece73fp-1 1.bc4fd75db96c1p-1
    1.b951e0c864a28p-1 1.b65e2c5ef3e2cp-1 1.b374867c9888bp-1 1.b094b211d304ap-1
    1.adbe885f2ef7ep-1 1.aaf1d31603da2p-1 1.a82e63fd358a7p-1 1.a5740ef09738bp-1
    1.a2c2a90ab4b27p-1 1.a01a01393f2d1p-1 1.9d79f24db3c1bp-1 1.9ae2505c7b190p-1
    1.9852ef297ce2fp-1 1.95cbaeea44b75p-1 1.934c69de74838p-1 1.90d4f2f6752e6p-1
    1.8e6528effd79dp-1 1.8bfce9fcc007cp-1 1.899c0dabec30ep-1 1.87427aa2317fbp-1
    1.84f00acb39a08p-1 1.82a49e8653e55p-1 1.8060195f40260p-1 1.7e22563e0a329p-1
    1.7beb377dcb5adp-1 1.79baa679725c2p-1 1.77907f2170657p-1 1.756cadbd6130cp-1
"""
POW_ORIGIN = 0x3FE6955500000000


def from_bits(bits: int) -> float:
    return struct.unpack("<d", struct.pack("<Q", bits))[0]


def split(value: mp.mpf, last_place: float = 0) -> list[float]:
    high = float(mp.nint(value / last_place) * last_place if last_place else value)
    return [high, float(value - high)]


def exp_row(cell: int) -> list[float]:
    """Return 2^(cell / 128), less the bits that the kernel adds, and its relative error."""
    exact = mp.mpf(2) ** (mp.mpf(cell) / CELLS)
    bits = struct.unpack("<Q", struct.pack("<d", float(exact)))[0]
    return [from_bits(bits - (cell << 45)), float(exact / float(exact) - 1)]


def log_row(inverse: float) -> list[float]:
    return [inverse, split(-mp.log(inverse), 2**-43)[0]]


def pow_row(cell: int) -> list[float]:
    """Return the inverse of the cell's centre in 8 bits, and the logarithm in two parts."""
    low, high = (from_bits(POW_ORIGIN + (end << 45)) for end in (cell, cell + 1))
    steps = CELLS if high < 1 else 2 * CELLS
    inverse = 1.0 if low < 1 < high else round(2 * steps / (low + high)) / steps
    return [inverse, *split(-mp.log(inverse), 2**-43), 0.0]


def table(name: str, rows: list[list[float]]) -> str:
    cells = ("{" + ", ".join(number.hex() for number in row) + "}" for row in rows)
    return c_array(f"double {name}[][{len(rows[0])}]", cells).removeprefix("static ")


def main() -> None:
    parts = [
        '#include "tables.h"\n',
        table("xt_exp_table", [exp_row(cell) for cell in range(CELLS)]),
        table("xt_log_table", [log_row(float.fromhex(text)) for text in LOG_INVERSES.split()]),
        table("xt_pow_table", [pow_row(cell) for cell in range(CELLS)]),
        table("xt_sine_table", [split(mp.sinpi(mp.mpf(n) / CELLS)) for n in range(5 * CELLS // 2)]),
    ]
    publish(__file__, {"csrc/math/libm/tables.c": "\n".join(parts)})


if __name__ == "__main__":
    main()
