"""From a file's bytes to blocks of whole lines in UTF-8."""

import codecs
import gzip
import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import IO

import numpy as np
from charset_normalizer import from_bytes

from engine.data import limits
from engine.data.options import ENCODINGS
from engine.errors import UserError
from engine.progress import Progress

BLOCK_BYTES = 4_000_000
_USUAL_LINE = 10_000
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19]")
_USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_EVERY_OTHER_BYTE_ZERO = re.compile(rb"(\0[^\0]){3}")
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\$FL[23]@": "an SPSS data file",
    rb"<stata_dta>": "a Stata data file",
    rb"(RD[AX]\d\n)?X\n\0\0": "an R data file",
    rb"PAR1\x15": "a Parquet file",
    rb"\{\\rtf": "a rich text document",
    rb"(?i)\s*<(!doctype|html)": "a web page",
    rb"<\?xml": "an XML document",
    rb'\s*(\[\s*)?\{\s*"': "a JSON document",
}


def count_byte(block: bytes, character: str) -> int:
    """Several times faster than bytes.count, and without the GIL."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


class Text:
    """A file that may be gzipped, and that can be gone through more than once."""

    def __init__(
        self,
        name: str,
        file: IO[bytes],
        encoding: str | None,
        sheet: str | None = None,
        sheets: tuple[str, ...] = (),
    ) -> None:
        self.name = name
        self.sheet, self.sheets = sheet, sheets  # if it was made from a workbook
        self.encoding = encoding  # None for as long as all is plain ASCII
        self.block_bytes = BLOCK_BYTES
        self._file = file
        self.size = file.seek(0, 2)
        file.seek(0)
        self.packed = file.read(2) == b"\x1f\x8b"

    @property
    def share_read(self) -> float:
        return self._file.tell() / max(self.size, 1)

    def head(self) -> bytes:
        """The first block, once it is known to be text."""
        start = next(self._raw(), b"")[:1000]
        for signature, what in _OTHER_FORMATS.items():
            if re.match(signature, start):
                raise UserError(f"{self.name} is {what}. Save the table as CSV or xlsx, and open that.")
        head = next(self.blocks(), b"")
        if len(_CONTROLS.findall(head[:10_000])) > 3:
            raise self._binary()
        return head

    def blocks(self) -> Iterator[bytes]:
        rest = b""
        for number, (chunk, following) in enumerate(pairwise(chain(self._decoded(), [None]))):
            assert chunk is not None
            if b"\0" in chunk:  # fixed-width exports pad with a few
                self._check_zeros(chunk)
                chunk = chunk.replace(b"\0", b"")
            block = rest + (chunk if number else chunk.removeprefix(codecs.BOM_UTF8))
            if following is None:
                yield _even_line_ends(block.removesuffix(b"\x1a"))
                return
            end = (block.rfind(b"\n") + 1) or (block.rfind(b"\r", 0, -1) + 1)
            block, rest = block[:end], block[end:]
            if not block and len(rest) > limits.LONGEST_LINE:
                raise UserError(
                    f"{self.name} has a line of over {limits.LONGEST_LINE:,} bytes: it is no table."
                )
            if block:
                yield _even_line_ends(block)

    def check_size(self, columns: int, progress: Progress) -> None:
        """Count the lines, keeping none, so that a huge table is refused before it takes any memory."""
        feeds = returns = size = 0
        for chunk in self._raw():
            progress(self.share_read, f"Measuring {self.name}")
            size += len(chunk)
            feeds, returns = feeds + count_byte(chunk, "\n"), returns + count_byte(chunk, "\r")
            limits.check_shape(self.name, (feeds or returns) - 1, columns)
            limits.check_bytes(self.name, size, self._file.tell(), limits.MOST_BYTES)

    def _raw(self) -> Iterator[bytes]:
        self._file.seek(0)
        stream = gzip.GzipFile(fileobj=self._file, mode="rb") if self.packed else self._file
        while chunk := stream.read(self.block_bytes):
            rest = stream.readline(_USUAL_LINE)
            while rest[-1:] > b"\x7f" and len(rest) < 2 * _USUAL_LINE and (more := stream.read(2)):
                rest += more  # so that no letter is cut in two where the encoding is judged
            yield chunk + rest

    def _decoded(self) -> Iterator[bytes]:
        decoder = None
        try:
            for chunk in self._raw():
                if self.encoding is None and chunk.isascii():
                    yield chunk
                    continue
                self.encoding = self.encoding or self._encoding_of(chunk)
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                yield decoder.decode(chunk).encode()
            if decoder:
                decoder.decode(b"", final=True)
        except (UnicodeError, LookupError) as error:
            title = ENCODINGS.get(self.encoding or "", self.encoding)
            raise UserError(f"{self.name} is not all {title} text. Choose its encoding on import.") from error

    def _encoding_of(self, chunk: bytes) -> str:
        whole = chunk[:-1] if len(chunk) % 2 and chunk[-1] < 128 else chunk  # UTF-16 comes in pairs
        # A table never looks like prose. With one letter to judge, the library asks only what decodes.
        match = from_bytes(
            whole,
            steps=1,
            chunk_size=1,
            threshold=100,
            cp_isolation=_USUAL_ENCODINGS,
            preemptive_behaviour=False,
        ).best()
        if match is None and _CONTROLS.search(chunk):
            raise self._binary()
        if match is None:
            raise UserError(
                f"{self.name} is not UTF-8, UTF-16 or Windows-1252 text. Choose its encoding on import."
            )
        return match.encoding

    def _check_zeros(self, chunk: bytes) -> None:
        if _EVERY_OTHER_BYTE_ZERO.search(chunk[:200]):
            raise UserError(
                f"{self.name} is binary, or UTF-16 with no byte order mark. "
                "If it is a table, choose UTF-16 LE or BE on import."
            )
        if count_byte(chunk, "\0") > len(chunk) / 3 or len(_CONTROLS.findall(chunk[:10_000])) > 3:
            raise self._binary()

    def _binary(self) -> UserError:
        return UserError(
            f"{self.name} is a binary file, not a table. Save the table as CSV or xlsx, and open that."
        )


def _even_line_ends(block: bytes) -> bytes:
    """CR LF may stay, as both parsers take it."""
    if b"\r" not in block or count_byte(block, "\r") == count_byte(block, "\n"):
        return block
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
