"""The hook that PyInstaller finds through the entry point `pyinstaller40`."""


def hook_folders() -> list[str]:
    return list(__path__)
