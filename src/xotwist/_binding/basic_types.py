"""What we need of the module `types`, which a program may hide with a types.py of its own."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FunctionType as FunctionType
    from types import MemberDescriptorType as MemberDescriptorType
    from types import MethodDescriptorType as MethodDescriptorType
    from types import MethodType as MethodType
    from types import SimpleNamespace as SimpleNamespace
else:
    FunctionType = type(lambda: None)
    MemberDescriptorType = type(FunctionType.__globals__)
    MethodDescriptorType = type(str.join)
    MethodType = type((lambda: None).__get__(0))
    SimpleNamespace = type(sys.implementation)
