"""Writes a quote, or its parts list, in the format that the file's extension names."""

from collections.abc import Iterable
from pathlib import Path

from engine.base.errors import InputError
from engine.base.messages import speaking, tr
from engine.base.progress import UNWATCHED, Progress
from engine.base.writing import check_output, write_output
from engine.offers.export import content, table
from engine.offers.folder import file_stem
from engine.offers.languages import speech_of
from engine.offers.quote import Quote

SUFFIXES = (".pdf", ".xlsx", ".csv")


def proposed_stem(quote: Quote, *, parts: bool = False) -> str:
    """A file name, in the quote's language, that tells its revisions apart."""
    with speaking(speech_of(quote.terms.language)):
        kind = content.parts_heading() if parts else content.heading(quote)
        name = file_stem(kind, quote.number or quote.terms.reference, quote.terms.customer)
        return f"{name} {content.revision_text(quote)}".rstrip()


def check_target(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    if path.suffix.lower() not in SUFFIXES:
        mend = tr("End the name in .pdf, .xlsx or .csv.")
        raise InputError(tr("Kitwright does not write quotes of this kind"), file=path, mend=mend)
    check_output(path, inputs)


def export_quote(
    quote: Quote, path: Path, inputs: Iterable[Path | None] = (), progress: Progress = UNWATCHED
) -> None:
    """For the customer. `inputs` are the files that must not be overwritten."""
    _export(quote, path, tuple(inputs), progress, parts=False)


def export_parts(
    quote: Quote, path: Path, inputs: Iterable[Path | None] = (), progress: Progress = UNWATCHED
) -> None:
    """For production: it has no prices, and it does name what is hidden from customers."""
    _export(quote, path, tuple(inputs), progress, parts=True)


def _export(
    quote: Quote, path: Path, inputs: tuple[Path | None, ...], progress: Progress, *, parts: bool
) -> None:
    check_target(path, inputs)
    document: bytes | str
    try:
        if not quote.items:
            raise InputError(tr("this offer is empty"), mend=tr("Add a position."))
        if path.suffix.lower() == ".pdf":
            from engine.offers.export import pdf

            document = (pdf.parts_pdf if parts else pdf.quote_pdf)(quote, progress)
        else:
            from engine.offers.export import workbook

            with speaking(speech_of(quote.terms.language)):
                if path.suffix.lower() == ".xlsx":
                    document = (workbook.parts_workbook if parts else workbook.quote_workbook)(quote)
                else:
                    document = (table.parts_csv if parts else table.quote_csv)(quote)
    except InputError as error:
        raise error.at(file=path) from None
    write_output(path, document, inputs)
