"""Records the 624-word state files in tests/vectors from Debian's libc++ and Boost."""

import json

from support import ROOT, apt_install, output, run, scratch_folder

PROGRAM = r"""
#include <boost/random/mersenne_twister.hpp>
#include <iostream>
#include <random>
#include <string>

template <class Engine> void show(unsigned seed, unsigned draws) {
    Engine engine(seed);
    engine.discard(draws);
    std::cout << engine << '\n';
    for (int i = 0; i < 8; i++)
        std::cout << engine() << ' ';
}

int main(int, char **argv) {
    auto chosen = argv[1] == std::string("boost") ? show<boost::mt19937> : show<std::mt19937>;
    chosen(std::stoul(argv[2]), std::stoul(argv[3]));
    std::cout << "\nlibc++ " << _LIBCPP_VERSION << ", Boost " << BOOST_VERSION;
}
"""
SEED = 42
DRAWS = {"libcxx": [0, 1, 5, 624, 1000], "boost": [0, 5]}


def main() -> None:
    apt_install("clang", "libc++-dev", "libc++abi-dev", "libboost-dev")
    vectors, cases = ROOT / "tests/vectors", []
    with scratch_folder() as folder:
        (folder / "show.cpp").write_text(PROGRAM)
        run("clang++", "-stdlib=libc++", folder / "show.cpp", "-o", folder / "show")
        for library, counts in DRAWS.items():
            for draws in counts:
                state, raw, versions = output(folder / "show", library, SEED, draws).splitlines()
                name = f"{library}_state_after_{draws}_draws.txt"
                (vectors / name).write_text(state)
                case = {"library": library, "seed": SEED, "draws": draws, "file": name}
                cases.append(case | {"next_raw": [int(word) for word in raw.split()]})
    source = f"{versions}: ostream << mt19937, by tools/record_libcxx.py"
    rows = ",\n".join(f" {json.dumps(case)}" for case in cases)
    (vectors / "libcxx.json").write_text(f'{{"source": "{source}", "cases": [\n{rows}\n]}}\n')


if __name__ == "__main__":
    main()
