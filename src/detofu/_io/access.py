"""Give a new file the owner, permissions and access control list of the file that it replaces."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

_POSIX_ACL = "system.posix_acl_access"  # the extended attribute that holds the list on Linux
_COPYFILE_ACL, _COPYFILE_XATTR = 1, 4  # see copyfile(3) on macOS
_OWNER_AND_GROUP, _DACL = 1 | 2, 4  # bits of SECURITY_INFORMATION on Windows
_ZONE = ":Zone.Identifier"  # the NTFS stream that marks a file as downloaded
_LONGEST_DESCRIPTOR = 1 << 17  # an access control list has at most 64 kB
_OWNER, _ACCESS_LIST = "its owner or its group", "its access control list"


def copy_access(old: Path, new: Path) -> str | None:
    """Copy as much as this user may. Return what could not be kept, in words, if anything."""
    return (_copy_on_windows if sys.platform == "win32" else _copy_on_posix)(old, new)


def _copy_on_posix(old: Path, new: Path) -> str | None:
    before = old.stat()
    with suppress(OSError):  # only root may change the owner, but others may change the group
        os.chown(new, -1, before.st_gid)
        os.chown(new, before.st_uid, -1)
    has_list = (_copy_on_macos if sys.platform == "darwin" else _copy_on_linux)(old, new)
    os.utime(new)
    after = new.stat()
    if (after.st_uid, after.st_gid) != (before.st_uid, before.st_gid):
        return _OWNER
    return None if has_list else _ACCESS_LIST


def _copy_on_linux(old: Path, new: Path) -> bool:
    if _posix_acl(new) is not None:  # inherited from the folder, so it may admit more users
        os.removexattr(new, _POSIX_ACL)
    shutil.copystat(old, new)  # this copies extended attributes, and ignores failures to do so
    return _posix_acl(new) == _posix_acl(old)


def _posix_acl(path: Path) -> bytes | None:
    try:
        return os.getxattr(path, _POSIX_ACL) if hasattr(os, "getxattr") else None
    except OSError:
        return None


def _copy_on_macos(old: Path, new: Path) -> bool:
    flags = _COPYFILE_ACL | _COPYFILE_XATTR
    failed = _library(None).copyfile(os.fsencode(old), os.fsencode(new), None, flags)
    shutil.copymode(old, new)  # copystat would copy the "locked" flag, which forbids renaming
    return not failed


def _copy_on_windows(old: Path, new: Path) -> str | None:
    """ReplaceFileW would keep the list too, but it is not atomic and does not keep the owner."""
    with suppress(OSError):
        Path(f"{new}{_ZONE}").write_bytes(Path(f"{old}{_ZONE}").read_bytes())
    lost = None
    for part, name in ((_OWNER_AND_GROUP, _OWNER), (_DACL, _ACCESS_LIST)):
        wanted = _security_descriptor(old, part)
        if wanted == _security_descriptor(new, part):  # also where the disk has no lists, as on FAT
            continue
        if wanted is None or not _library("advapi32").SetFileSecurityW(str(new), part, wanted):
            lost = name
    return lost


def _security_descriptor(path: Path, part: int) -> bytes | None:
    import ctypes

    buffer, needed = ctypes.create_string_buffer(_LONGEST_DESCRIPTOR), ctypes.c_uint32()
    read = _library("advapi32").GetFileSecurityW
    return buffer.raw if read(str(path), part, buffer, len(buffer), ctypes.byref(needed)) else None


def _library(name: str | None) -> Any:
    """A system library. None is the C library."""
    import ctypes

    return getattr(ctypes, "WinDLL", ctypes.CDLL)(name)
