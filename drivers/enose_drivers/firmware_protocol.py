"""The framing of the E-nose sketch's lines: $FIELD,FIELD*CRC, with CRC-16/XMODEM in hexadecimal."""

import binascii


def encode(*fields: object) -> str:
    body = ",".join(map(str, fields))
    return f"${body}*{binascii.crc_hqx(body.encode(), 0):04X}"


def decode(line: str) -> list[str] | None:
    fields = line.strip()[1:-5].split(",")
    return fields if encode(*fields) == line.strip() else None
