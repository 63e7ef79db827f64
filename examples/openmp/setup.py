"""Builds walks.c with GCC or Clang: `python setup.py build_ext --inplace`."""

from setuptools import Extension, setup

import xotwist as xt

walks = Extension(
    "walks",
    ["walks.c"],
    include_dirs=[xt.get_include()],
    extra_compile_args=["-fopenmp"],
    extra_link_args=["-fopenmp"],
)
setup(name="walks", ext_modules=[walks])
