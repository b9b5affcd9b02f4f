"""How a file is to be read."""

from dataclasses import dataclass
from pathlib import Path

from engine.stored import Stored

Source = Path | str  # a file, or pasted text

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "vertical bars", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "cp1252": "Windows-1252 (Western)",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp1258": "Windows-1258 (Vietnamese)",
    "cp874": "Windows-874 (Thai)",
    "cp932": "Shift JIS (Japanese)",
    "gb18030": "GB 18030 (Chinese)",
    "big5": "Big5 (Chinese)",
    "cp949": "Windows-949 (Korean)",
}
FILE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".gz", ".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class ReadOptions(Stored):
    """What is None is worked out from the file."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None  # when given, it binds every column
    skip_lines: int | None = None  # lines above the table
    header: bool | None = None
    sheet: str | None = None
    na_is_missing: bool = True  # in text columns; among numbers it always is
    merge_case: bool = True
    fill_short_rows: bool = False
    missing: tuple[str, ...] = ()  # more spellings of a missing value, such as -999
    # For new rows, which may be too few to show what the training file did:
    label_columns: tuple[str, ...] = ()  # these hold labels, even if all look like numbers
    habit: tuple[str, ...] = ()  # a separator, and the decimal mark that goes with it unless the file differs
